import { MillraceError } from '@/lib/errors';
import { compile } from '@/lib/graph/compile';
import type { Environment } from '@/lib/graph/graph';
import type { ConfigOf } from '@/lib/graph/node';
import type { Problem } from '@/lib/graph/problems';
import type { JsonObject } from '@/lib/json';
import type { aiModel } from '@/lib/nodes/ai/ai-model/definition';
import { catalogue } from '@/lib/nodes/catalogue';

export function modelFailsChecks(problems: Problem[]): MillraceError {
  const message = problems.map((problem) => problem.message).join(' ');
  return new MillraceError('CHECKS_FAILED', message, { details: { problems } });
}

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
  if (!graph || !read) throw modelFailsChecks(problems.filter(({ blocking }) => blocking));

  const outsideRun = { input: undefined, workflowInput: undefined, loop: undefined, outputOf: () => undefined };
  return {
    warnings: problems,
    resources,
    credentials: graph.credentials,
    resolve: (environment: Environment) => read({ ...outsideRun, environment }) as ConfigOf<typeof aiModel>,
  };
}
