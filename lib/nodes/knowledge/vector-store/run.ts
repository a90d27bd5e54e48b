import { wiredModel } from '../../ai/ask-model';
import { implement } from '../../runner';
import { vectorStore } from './definition';

export const runVectorStore = implement(vectorStore, async (config, step) => {
  const { store, operation, documents, sources, budgetUsd, budgetTokens, ...query } = config;
  const { knowledge } = step;
  if (operation === 'delete') return { deleted: await knowledge.remove(store, sources) };
  const embedder = { model: wiredModel(step), budgetUsd, budgetTokens };
  if (operation === 'insert') return knowledge.insert(store, documents, embedder);
  if (await knowledge.exists(store)) return { matches: await knowledge.search([store], query, embedder) };
  // A workflow that looks before it stores must get through its first run.
  step.note({ store: `Nothing was ever put in a store named "${store}".` });
  return { matches: [] };
});
