import type { Mcp } from '@/lib/ai/mcp';
import { quote } from '@/lib/ai/quote';
import { MillraceError } from '@/lib/errors';
import { compile } from '@/lib/graph/compile';
import type { Environment } from '@/lib/graph/graph';
import { missingResources, type Resource } from '@/lib/graph/problems';
import type { JsonObject } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';
import type { Outbound } from '@/lib/platform/outbound';
import { Secrets } from '@/lib/platform/secrets';
import type { WorkspaceServices } from '..';
import { modelFailsChecks as failsChecks } from '../models/written';
import type { PriceView, ServerTool } from './schema';

const LIST_TIMEOUT_MS = 15_000;

/** Asks nothing of the provider, so it needs no key. */
export function priceOf(
  { models }: WorkspaceServices,
  { provider, baseUrl, model }: JsonObject,
  outbound: Outbound,
): Promise<PriceView> {
  const written = { provider, baseUrl, model, apiKey: 'unused' };
  return models.use(written, 'price', { outbound, secrets: new Secrets() }, async (resolved) => ({
    price: await quote(resolved),
  }));
}

/** Compiles the server inside the smallest workflow that lists its tools, so that it means what it would in a run. */
function compileServer({ url, bearer, command, args, env }: JsonObject) {
  const nodes = [
    { id: 'begin', type: 'start', config: {} },
    { id: 'server', type: 'mcp', config: { url, bearer, command, args, env, operation: 'list' } },
  ];
  const edges = [{ from: 'begin', to: 'server' }];
  const { graph, problems, resources } = compile({ format: 1, name: '', description: '', nodes, edges }, catalogue);
  const node = graph?.body.nodes.find(({ id }) => id === 'server');
  if (!graph || !node) throw failsChecks(problems.filter(({ blocking }) => blocking));
  const outsideRun = { input: undefined, workflowInput: undefined, loop: undefined, outputOf: () => undefined };
  const resolve = (environment: Environment) => node.config({ ...outsideRun, environment });
  return { resources, credentials: graph.credentials, resolve };
}

export async function toolsOfServer(
  workspace: WorkspaceServices,
  written: JsonObject,
  mcp: Mcp,
): Promise<ServerTool[]> {
  const { resources, credentials, resolve } = compileServer(written);
  const [{ values }, revealed] = await Promise.all([
    workspace.variables.current(),
    workspace.vault.reveal(credentials),
  ]);
  const missing = missingResources(resources, ({ kind, name }: Resource) =>
    (kind === 'credential' ? revealed : values).has(name),
  );
  if (missing.length > 0) throw failsChecks(missing);

  const secrets = new Secrets();
  secrets.learn(credentials, revealed);
  const mask = (text: string) => secrets.maskText(text);
  try {
    const server = resolve({
      runId: '',
      variable: (name) => values.get(name),
      credential: (name) => secrets.get(name),
    });
    const options = { timeoutMs: LIST_TIMEOUT_MS, signal: new AbortController().signal, mask };
    return secrets.mask(await mcp.listTools(server, options));
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
    throw failsChecks([{ code: error.code, message: mask(error.message), blocking: true }]);
  }
}
