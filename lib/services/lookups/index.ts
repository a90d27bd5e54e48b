import type { Mcp } from '@/lib/ai/mcp';
import { quote } from '@/lib/ai/quote';
import { compile } from '@/lib/graph/compile';
import type { JsonObject } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';
import type { Outbound } from '@/lib/platform/outbound';
import { Secrets } from '@/lib/platform/secrets';
import type { WorkspaceServices } from '..';
import { failsChecks, prepare } from '../outside-run';
import { confineServer } from '../vault/confinement';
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
    price: await quote(resolved, models.offers),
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
  return { resources, credentials: graph.credentials, read: node.config, confine: confineServer };
}

export async function toolsOfServer(
  workspace: WorkspaceServices,
  written: JsonObject,
  mcp: Mcp,
): Promise<ServerTool[]> {
  const withServer = await prepare(compileServer(written), workspace);
  const secrets = new Secrets();
  const mask = (text: string) => secrets.maskText(text);
  const options = { timeoutMs: LIST_TIMEOUT_MS, signal: new AbortController().signal, mask };
  return withServer(secrets, async (server) => secrets.mask(await mcp.listTools(server, options)));
}
