import { compile } from '@/lib/graph/compile';
import type { ConfigOf } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';
import type { aiModel } from '@/lib/nodes/ai/ai-model/definition';
import { catalogue } from '@/lib/nodes/catalogue';
import { failsChecks } from '../outside-run';
import { confineModel } from '../vault/confinement';

/** Compiles a model's config inside the smallest workflow that uses one, so that it means what it would in a run. */
export function compileModel(config: JsonObject) {
  const nodes = [
    { id: 'begin', type: 'start', config: {} },
    { id: 'ask', type: 'ai-prompt', config: { prompt: '?' } },
    { id: 'model', type: 'ai-model', config },
  ];
  const edges = [
    { from: 'begin', to: 'ask' },
    { from: 'model', to: 'ask', slot: 'model' as const },
  ];
  const { graph, problems, resources } = compile({ format: 1, name: '', description: '', nodes, edges }, catalogue);
  const read = graph?.body.nodes.find(({ carriers }) => carriers.model)?.carriers.model;
  if (!graph || !read) throw failsChecks(problems.filter(({ blocking }) => blocking));

  return {
    warnings: problems,
    resources,
    credentials: graph.credentials,
    confine: confineModel,
    read: (context: Parameters<typeof read>[0]) => read(context) as ConfigOf<typeof aiModel>,
  };
}
