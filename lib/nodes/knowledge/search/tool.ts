/** What an agent's Knowledge setting stands for: a Search node as one more tool, if it names any store. */
export function knowledgeTools(stores: unknown) {
  if (!Array.isArray(stores) || stores.length === 0) return [];
  const query = { type: 'string', description: 'What to look for, as a question or a few words.' };
  return [
    {
      type: 'node' as const,
      name: 'search_knowledge',
      description: `Finds passages in these collections of documents: ${stores.join(', ')}. Search before you answer from them, and name the source.`,
      parameters: { type: 'object', properties: { query }, required: ['query'] },
      nodeType: 'search',
      config: { stores },
    },
  ];
}
