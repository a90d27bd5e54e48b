// A handler that starts the failing workflow anew does so from outside, so only the timing ties the new run to it.
import { nodeIdOf } from '@/lib/engine/address';
import { withDefaults } from '@/lib/graph/fields';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import type { WorkspaceServices } from '@/lib/services';
import type { OpenChannel } from '@/lib/services/channels';
import type { RunView, Trigger } from '@/lib/services/runs/schema';
import { versionsRun } from '@/lib/services/runs/versions-run';
import { createTallies } from '@/lib/services/tallies';
import type { RunIdentity } from '../journal';
import type { Context } from './context';

const MOST_IN_A_ROW = 50;
/** Long enough for a loop that waits a day on each round. */
const COUNTED_SECONDS = 90 * 86_400;
const BY_REQUEST: Trigger[] = ['api', 'webhook', 'form', 'chat', 'openai', 'mcp'];
const REQUESTING = ['http', 'mcp'];

const HANDLERS_AT = `SELECT "id", "versionId" FROM (SELECT "id", "versionId", "createdAt", "endedAt" FROM "Run"
  WHERE "workspaceId" = ? AND "trigger" = 'failure' ORDER BY "id" DESC LIMIT 1000) AS "latest"
  WHERE "createdAt" <= ? AND ("endedAt" IS NULL OR "endedAt" >= ?) ORDER BY "id" DESC LIMIT 20`;

type Handler = Pick<RunView, 'id' | 'versionId'>;

/** The ids under which a node, or an agent's tools, send requests. */
function requestersIn(node: WorkflowNode): string[] {
  const definition = catalogue.get(node.type);
  const tools = definition?.inner?.(withDefaults(definition.fields, node.config)) ?? [];
  return [node, ...tools].flatMap(({ id, type }) => (REQUESTING.includes(type) ? id : []));
}

async function wasRequesting({ runs, versions }: WorkspaceServices, { id, versionId }: Handler, time: number) {
  const { history } = await runs.history(id);
  const ran = await Promise.all([...versionsRun(versionId, history)].map((one) => versions.get(one)));
  const requesters = new Set(ran.flatMap(({ graph }) => graph.file.nodes.flatMap(requestersIn)));
  return [...history.records].some(
    ([address, { startedAt, endedAt = time }]) =>
      requesters.has(nodeIdOf(address)) && startedAt <= time && time <= endedAt,
  );
}

async function beganDuringHandlersRequest({ platform }: Context, workspace: WorkspaceServices, run: RunIdentity) {
  if (!BY_REQUEST.includes(run.trigger)) return false;
  const time = new Date(run.createdAt);
  for (const handler of await platform.database.sql.query<Handler>(HANDLERS_AT, [workspace.id, time, time]))
    if (await wasRequesting(workspace, handler, run.createdAt)) return true;
  return false;
}

/** Calls `start` unless handlers seem to have begun too many of the workflow's failed runs in a row. That is reported. */
export async function unlessLooping(
  context: Context,
  channel: OpenChannel<unknown>,
  run: RunIdentity,
  start: () => Promise<unknown>,
): Promise<void> {
  const tallies = createTallies(context.platform.database.sql);
  const key = `${channel.id}/in-a-row/${run.workflowId}`;
  const count = await tallies.count(key);
  if (!(await beganDuringHandlersRequest(context, channel.workspace, run))) {
    if (count > 0) await tallies.clear(key);
    await start();
  } else if (count < MOST_IN_A_ROW) {
    await start();
    await tallies.use({ key, count: Number.POSITIVE_INFINITY, seconds: COUNTED_SECONDS });
  } else {
    const message = `It was not started for ${run.id}. ${MOST_IN_A_ROW} failed runs of that workflow in a row began during a handler's request, which looks like a loop. Resume a failed run instead of starting it anew.`;
    await context.services.channels.fails(channel, { code: 'FAILURE_LOOP', message });
  }
}
