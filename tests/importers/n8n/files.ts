/** Builds small exports of n8n's. */

export const base = (name, type, typeVersion, parameters = {}, more = {}) => ({
  name,
  type: `n8n-nodes-base.${type}`,
  typeVersion,
  parameters,
  ...more,
});
export const lc = (name, type, typeVersion, parameters = {}, more = {}) => ({
  ...base(name, type, typeVersion, parameters, more),
  type: `@n8n/n8n-nodes-langchain.${type}`,
});

/** A field is `name: value`, or `name: [type, value]`. */
export function set(name, fields, parameters = {}, more = {}) {
  const assignments = Object.entries(fields).map(([field, given]) => {
    const [type, value] = Array.isArray(given) ? given : ['string', given];
    return { name: field, type, value };
  });
  return base(name, 'set', 3.4, { assignments: { assignments }, ...parameters }, more);
}

export const conditions = (rows, options = {}, combinator = 'and') => ({
  combinator,
  options: { caseSensitive: true, typeValidation: 'strict', version: 2, ...options },
  conditions: rows.map(([leftValue, comparison, rightValue]) => {
    const [type, operation] = comparison.split(' ');
    const rightType = operation.startsWith('length') ? 'number' : type === 'array' ? 'any' : undefined;
    return {
      leftValue,
      rightValue: rightValue ?? '',
      operator: { type, operation, rightType, singleValue: rightValue === undefined },
    };
  }),
});

export const when = (name, ...given: Parameters<typeof conditions>) =>
  base(name, 'if', 2.2, {
    conditions: conditions(...given),
    looseTypeValidation: given[1]?.typeValidation === 'loose',
  });
export const split = (name, fieldToSplitOut, parameters = {}) =>
  base(name, 'splitOut', 1, { fieldToSplitOut, ...parameters });
export const code = (name, jsCode, mode = 'runOnceForAllItems', more = {}) =>
  base(name, 'code', 2, { mode, jsCode }, more);
export const manual = base('Go', 'manualTrigger', 1);

/** Without `wires` the nodes stand in a line. A wire is `A > B`, `A:1 > B:1` with its outlet and inlet, or `A ai_tool B`. */
export function workflow(nodes, wires?: string) {
  const connections = {};
  const written = wires?.split(',') ?? [nodes.map(({ name }) => name).join(' > ')];
  for (const words of written.map((wire) => wire.trim().split(' '))) {
    for (let at = 0; at + 2 < words.length; at += 2) {
      const [from, outlet = 0] = at === 0 ? words[at].split(':') : [words[at].split(':')[0]];
      const [node, index = 0] = words[at + 2].split(':');
      const type = words[at + 1] === '>' ? 'main' : words[at + 1];
      connections[from] ??= {};
      connections[from][type] ??= [];
      const outlets = connections[from][type];
      while (outlets.length <= Number(outlet)) outlets.push([]);
      outlets[outlet].push({ node, type, index: Number(index) });
    }
  }
  return { name: 'Sample', nodes, connections, settings: { executionOrder: 'v1' } };
}
