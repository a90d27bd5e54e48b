import type { History } from '@/lib/engine/history';
import { hasCode, MillraceError } from '@/lib/errors';
import { fieldOf } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { ConflictError, type Sql } from '@/lib/platform/database';
import type { WorkspaceServices } from '@/lib/services';
import type { RunView } from '@/lib/services/runs/schema';
import { secretsOf } from '@/lib/services/runs/typed-secrets';
import type { TestCase, Verdict } from '@/lib/services/test-sets/schema';
import { endTrial } from '@/lib/services/test-sets/trials';
import type { Runtime } from '..';
import { Recording } from '../rehearsal/recording';
import { halt } from './halt';
import { Names } from './names';
import { caseRequest, nameOf, type Rehearsed, replayRequest } from './requests';
import { answerIn, brokenExpectations, differences, durationOf } from './verdicts';

const SHOWN_CHARACTERS = 1000;
const SHOWN_REASONS = 10;
/** These are the fault of one case. Any other refusal would meet them all. */
const OWN_FAULTS = ['INVALID_INPUT', 'INVALID_REQUEST', 'NOT_FOUND', 'VALUE_TOO_LARGE', 'NESTING_TOO_DEEP'];
const NO_JUDGE = 'No model can judge the rubric. Choose a default model under Settings.';

const ROW = '"trialId" = ? AND "subject" = ?';
const COLUMNS = '"subject", "body", "runId", "judgeRunId"';
const UNDER_WAY = `SELECT ${COLUMNS}, NOT EXISTS (SELECT 1 FROM "Run" WHERE "Run"."id" = COALESCE("judgeRunId", "runId")
  AND "Run"."status" IN ('queued', 'running', 'waiting')) AS "hasEnded"
  FROM "TrialResult" WHERE "trialId" = ? AND "status" = 'running'`;
const PENDING = `SELECT ${COLUMNS} FROM "TrialResult" WHERE "trialId" = ? AND "status" = 'pending' ORDER BY "subject" LIMIT ?`;
const TALLY = `UPDATE "Trial" SET "done" = "done" + 1, "passed" = "passed" + ?, "costNanos" = "costNanos" + ?,
  "durationMs" = "durationMs" + ? WHERE "id" = ?`;

export interface OpenTrial {
  id: string;
  workspaceId: string;
  workflowId: string;
  versionId: string;
  version: number | null;
  judgeVersionId: string | null;
  source: string | null;
}

interface Row {
  subject: string;
  /** Null in a replay. */
  body: string | null;
  runId: string | null;
  judgeRunId: string | null;
}

const shown = (text: string) => (text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text);

function stopAtCap({ error }: RunView): void {
  if (error?.code === 'CAP_REACHED') throw new MillraceError(error.code, error.message);
}

/**
 * One look at a trial: it judges the runs that have ended, and starts others in their place. A run is stored in the
 * commit that claims its row, and each change is guarded, so neither a crash nor a second process runs a case twice.
 */
export class Turn {
  constructor(
    private readonly trial: OpenTrial,
    private readonly workspace: WorkspaceServices,
    private readonly sql: Sql,
    private readonly runtime: Pick<Runtime, 'start' | 'advance'>,
    /** Hears of each run that has been started, and of each verdict without one. */
    private readonly moved: (run?: RunView) => void,
  ) {}

  async take(): Promise<void> {
    const { sql, trial } = this;
    const open = await sql.query<Row & { hasEnded: number }>(UNDER_WAY, [trial.id]);
    const ended = open.filter(({ hasEnded }) => hasEnded);
    await this.each(ended, (row) => this.judge(row));
    const room = Math.max(LIMITS.trialRunsAtOnce - open.length + ended.length, 0);
    await this.each(await sql.query<Row>(PENDING, [trial.id, room]), (row) => this.begin(row));
    const isDone = await sql.query('SELECT 1 FROM "Trial" WHERE "id" = ? AND "done" = "total"', [trial.id]);
    if (isDone.length > 0) await sql.transact([endTrial(trial.id, 'finished')]);
  }

  private async each(rows: Row[], work: (row: Row) => Promise<void>): Promise<void> {
    const attempt = async (row: Row) => {
      try {
        await work(row);
      } catch (error) {
        if (!(error instanceof MillraceError) || error.transient || hasCode(error, 'DATABASE_UNAVAILABLE')) throw error;
        if (!OWN_FAULTS.includes(error.code)) await halt(this.runtime, this.workspace, this.trial.id, error.message);
        else await this.record(row, { reasons: [error.message], answer: '', costUsd: 0, durationMs: 0 });
      }
    };
    for (const outcome of await Promise.allSettled(rows.map(attempt))) {
      if (outcome.status === 'rejected' && !(outcome.reason instanceof ConflictError)) throw outcome.reason;
    }
  }

  private async begin(row: Row): Promise<void> {
    const { workspace } = this;
    const version = await workspace.versions.get(this.trial.versionId);
    const request = row.body
      ? caseRequest(version, JSON.parse(row.body))
      : await replayRequest(workspace, version, row.subject);
    await this.start(row, 'runId', request);
  }

  private async start({ subject }: Row, column: 'runId' | 'judgeRunId', request: Rehearsed): Promise<void> {
    const { id, source } = this.trial;
    const claim = `UPDATE "TrialResult" SET "status" = 'running', "${column}" = ? WHERE ${ROW} AND "${column}" IS NULL
      AND "verdict" IS NULL AND EXISTS (SELECT 1 FROM "Trial" WHERE "id" = "trialId" AND "Trial"."status" = 'running')`;
    const run = await this.runtime.start(
      this.workspace,
      { ...request, trigger: 'trial', source: source ?? undefined, stream: false },
      { awaited: true, alongside: (runId) => [{ sql: claim, params: [runId, id, subject], guarded: true }] },
    );
    this.moved(run);
  }

  /** Every member reads a verdict, which outlives its runs, so it is stored without their typed secrets. */
  private async judge(row: Row): Promise<void> {
    const { workspace } = this;
    const run = await workspace.runs.get(row.runId ?? '');
    const figures = { costUsd: run.usage.costUsd, durationMs: durationOf(run) };
    if (!row.body) {
      const [real, replayed] = await Promise.all([
        Recording.of(workspace, row.subject),
        Recording.of(workspace, run.id),
      ]);
      if (real.history.run.error?.code !== run.error?.code) stopAtCap(run);
      const secrets = await secretsOf(workspace, await workspace.runs.get(row.subject), run);
      const before = shown(secrets.maskText(answerIn(real.history)));
      const answer = secrets.maskText(answerIn(replayed.history));
      const verdict = { ...figures, reasons: [...differences(real, replayed)], before, answer };
      return this.record(row, verdict, nameOf(real));
    }
    stopAtCap(run);
    const testCase: TestCase = JSON.parse(row.body);
    const { expect } = testCase;
    const { history } = await workspace.runs.history(run.id);
    const secrets = await secretsOf(workspace, run);
    const answer = secrets.maskText(answerIn(history));
    const broken = [...(await this.misnamed(testCase, history)), ...brokenExpectations(run, history, expect)];
    const reasons = broken.length === 0 && expect.rubric ? await this.objections(row, answer, expect.rubric) : broken;
    if (reasons) await this.record(row, { ...figures, reasons: secrets.mask(reasons), answer });
  }

  private async misnamed(testCase: TestCase, history: History): Promise<string[]> {
    const { workspace, trial } = this;
    const names = new Names(workspace);
    const faults = () => [...names.faultsIn(testCase)];
    if (faults().length === 0) return [];
    await names.learn((await workspace.versions.get(trial.versionId)).graph);
    if (trial.version !== null && faults().length > 0) await names.learnDraft(trial.workflowId);
    await names.learnFrom(history);
    return faults();
  }

  /** What the judge holds against the answer. Nothing while it has yet to say. */
  private async objections(row: Row, answer: string, rubric: string): Promise<string[] | undefined> {
    const { runs, versions } = this.workspace;
    const { judgeVersionId, workflowId } = this.trial;
    if (judgeVersionId === null) return [NO_JUDGE];
    if (row.judgeRunId === null) {
      // It is a run of the workflow on trial, so that it counts under that one's cap.
      const version = { ...(await versions.get(judgeVersionId)), workflowId };
      const script = { approvals: [], mocks: [] };
      await this.start(row, 'judgeRunId', { version, input: { answer, rubric }, script });
      return undefined;
    }
    const judged = await runs.get(row.judgeRunId);
    stopAtCap(judged);
    if (judged.status === 'succeeded') return fieldOf(judged.output, 'reasons') as string[];
    return [`The rubric could not be judged. ${judged.error?.message ?? 'Its run was cancelled.'}`];
  }

  private async record(
    { subject }: Row,
    { reasons, answer, ...rest }: Verdict,
    name: string | null = null,
  ): Promise<void> {
    const { id } = this.trial;
    const passed = reasons.length === 0;
    const verdict = { ...rest, reasons: reasons.slice(0, SHOWN_REASONS).map(shown), answer: shown(answer) };
    const nanos = rest.costUsd === null ? null : BigInt(Math.round(rest.costUsd * 1e9));
    await this.sql.transact([
      {
        sql: `UPDATE "TrialResult" SET "status" = ?, "verdict" = ?, "body" = NULL, "name" = COALESCE(?, "name")
          WHERE ${ROW} AND "verdict" IS NULL`,
        params: [passed ? 'passed' : 'failed', JSON.stringify(verdict), name, id, subject],
        guarded: true,
      },
      { sql: TALLY, params: [Number(passed), nanos, rest.durationMs, id] },
    ]);
    this.moved();
  }
}
