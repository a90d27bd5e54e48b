/** A workflow that answers with this text. */
export const saying = (text: string, name = 'Greeting') => ({
  format: 1,
  name,
  nodes: [
    { id: 'begin', type: 'start' },
    { id: 'say', type: 'message', config: { text } },
  ],
  edges: [{ from: 'begin', to: 'say' }],
});

/** A workflow whose second node is this one. */
export const startingWith = (type: string, config: object) => ({
  ...saying(''),
  nodes: [
    { id: 'begin', type: 'start' },
    { id: 'say', type, config },
  ],
});
