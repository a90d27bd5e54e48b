import type { Log } from '@/lib/platform/log';
import { Sweeper } from '@/lib/platform/sweeper';
import type { Services } from '@/lib/services';
import type { StartRun } from '@/lib/services/knowledge/ingestion/turns';
import type { Runtime } from '.';

/** Starts a run for each ingestion that is due. The rows say what is due, and the runs do the work. */
export function ingestionTrigger(runtime: Pick<Runtime, 'start'>, services: Services, log: Log): Sweeper {
  const start: StartRun = async (workspaceId, versionId, input) => {
    const workspace = services.workspace(workspaceId);
    const version = await workspace.versions.get(versionId);
    const idempotencyKey = `${input.ticket.id} ${input.ticket.round}`;
    const request = { version, trigger: 'ingestion', input, stream: false } as const;
    return (await runtime.start(workspace, request, { idempotencyKey })).id;
  };
  return new Sweeper(
    (warn) => services.takeIngestionTurns(start, warn),
    (err) => log.warn({ err }, 'an ingestion could not be started'),
  );
}
