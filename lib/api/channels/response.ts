import type { ServerResponse } from 'node:http';
import type { z } from 'zod';
import { History } from '@/lib/engine/history';
import { downstreamOf } from '@/lib/graph/reach';
import { LIMITS } from '@/lib/limits';
import type { response } from '@/lib/nodes/output/respond/definition';
import { createQueue } from '@/lib/platform/database/queue';
import type { Runtime } from '@/lib/runtime';
import type { OpenChannel } from '@/lib/services/channels';
import { hasEnded, type RunStatus, type RunView } from '@/lib/services/runs/schema';

type Response = z.output<typeof response>;

/** In an opaque origin, with no scripts and no forms, whatever the author or the sender has put in it. */
const SANDBOX = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src https: data:";
/** One type alone: of several, a browser takes the last. */
const HARMLESS_TYPE = /^(?!.*(?:script|wasm|,))[\w.+-]+\/[\w.+-]+\s*(;.*)?$/i;

const responders = new WeakMap<object, Set<string>>();

/** The ids of the Respond nodes that follow the channel's trigger. */
export function respondersOf({ version, nodeId }: OpenChannel<unknown>): Set<string> {
  const trigger = version.graph.entries.find(({ node }) => node.id === nodeId)?.node;
  if (!trigger) return new Set();
  const after = () => [...downstreamOf([trigger])].filter(({ definition }) => definition.role === 'respond');
  const ids = responders.get(trigger) ?? new Set(after().map(({ id }) => id));
  responders.set(trigger, ids);
  return ids;
}

/**
 * What the run's first Respond node recorded, or else how the run stands when it ends or the time is up. It is read
 * from the journal, so it is on disk before it leaves, and a repeated delivery gets the same.
 */
export async function awaitResponse(runtime: Runtime, channel: OpenChannel<unknown>, run: RunView) {
  const ids = respondersOf(channel);
  const history = new History(Date.now);
  let read = 0;

  async function look(status: RunStatus): Promise<Response | RunStatus | undefined> {
    for await (const segment of channel.workspace.runs.segments(run.id, read)) {
      read++;
      for (const { kind, address, detail, output } of history.load(segment)) {
        if (kind === 'finished' && ids.has(address.replace(/~\d+$/, '')) && !detail?.error) return output as Response;
      }
    }
    return hasEnded(status) ? status : undefined;
  }

  if (hasEnded(run.status)) return (await look(run.status)) ?? run.status;
  const inTurn = createQueue();
  let stop = () => {};
  return new Promise<Response | RunStatus>((resolve, reject) => {
    const changed = ({ status }: Pick<RunView, 'status'>) =>
      void inTurn(() => look(status)).then((found) => found && resolve(found), reject);
    const giveUp = () => resolve('running');
    const timer = setTimeout(giveUp, LIMITS.respondSeconds * 1000);
    const unwatch = runtime.watch(run.id, { changed, closed: giveUp });
    stop = () => {
      clearTimeout(timer);
      unwatch();
    };
    channel.workspace.runs.statusOf(run.id).then((status) => changed({ status }), reject);
  }).finally(() => stop());
}

export function sendResponse(outgoing: ServerResponse, { status, headers, body }: Response): void {
  const isText = typeof body === 'string';
  const isEmpty = status === 204 || status === 304;
  const content = isEmpty ? '' : isText ? body : JSON.stringify(body);
  const type = headers['content-type'] ?? (isText ? '' : 'application/json');
  outgoing.writeHead(status, {
    'cache-control': 'no-store',
    ...headers,
    'content-type': HARMLESS_TYPE.test(type) ? type : 'text/plain; charset=utf-8',
    ...(!isEmpty && { 'content-length': Buffer.byteLength(content) }),
    'content-security-policy': SANDBOX,
    'x-content-type-options': 'nosniff',
  });
  outgoing.end(content);
}
