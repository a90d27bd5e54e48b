import type { Platform } from '@/lib/platform';
import { Sweeper } from '@/lib/platform/sweeper';
import type { Services } from '@/lib/services';
import type { RunView } from '@/lib/services/runs/schema';
import type { Runtime } from '..';
import type { OpenTrial } from './turn';

/** A run that takes longer is found by the regular looks. */
const WATCH_SECONDS = 10;

const OPEN = `SELECT "id", "workspaceId", "workflowId", "versionId", "version", "judgeVersionId", "source"
  FROM "Trial" WHERE "status" = 'running'`;

/** Keeps the trials going. Their rows say what is left, so any process can, and a restart loses nothing. */
export class Trials extends Sweeper {
  constructor(runtime: Runtime, services: Services, { database: { sql }, log }: Platform) {
    const moved = (run?: RunView) => {
      const ended = run && !run.endedAt ? runtime.settled(run.id, WATCH_SECONDS, () => run) : Promise.resolve();
      void ended.then(() => this.look());
    };
    super(
      async (warn) => {
        const trials = await sql.query<OpenTrial>(OPEN, []);
        if (trials.length === 0) return false;
        const { Turn } = await import('./turn');
        const turnOf = (trial: OpenTrial) =>
          new Turn(trial, services.workspace(trial.workspaceId), sql, runtime, moved);
        await Promise.all(trials.map((trial) => turnOf(trial).take().catch(warn)));
        return true;
      },
      (err) => log.warn({ err }, 'a set of tests could not go on'),
    );
  }
}
