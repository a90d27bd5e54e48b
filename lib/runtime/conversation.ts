import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Message } from '@/lib/ai';
import { isInside } from '@/lib/engine/address';
import type { MemorySpec } from '@/lib/engine/memory';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { OpenTurn } from '@/lib/nodes/runner';
import type { Param } from '@/lib/platform/database';
import type { Execution } from './execution';
import { firstRunOf } from './first-run';
import type { RunningStep } from './running-step';
import { saidInTakeOver } from './take-over';

/** Two runs can each hold a turn that the other waits for, so no wait is without end. */
const LONGEST_WAIT_MS = 300_000;
const FIRST_POLL_MS = 5;
const LAST_POLL_MS = 250;

const SESSION = '"workspaceId" = ? AND "session" = ?';
const OWN_TURN = '"runId" = ? AND "step" = ?';
const TAKE_PLACE = `INSERT INTO "MemoryTurn" ("workspaceId", "session", "position", "runId", "step", "createdAt")
  VALUES (?, ?, (SELECT COALESCE(MAX("position"), 0) + 1 FROM "MemoryTurn" WHERE ${SESSION}), ?, ?, ?)
  ON CONFLICT DO NOTHING`;
const OWN_PLACE = `SELECT "position", "session" FROM "MemoryTurn" WHERE ${OWN_TURN}`;
const UNDER_WAY = `SELECT "runId", "step" FROM "MemoryTurn" AS "turn" WHERE ${SESSION} AND "position" < ? AND "messages" IS NULL
  AND ("runId" = ? OR EXISTS (SELECT 1 FROM "Run" WHERE "Run"."id" = "turn"."runId" AND "status" = 'running'))`;
const LATEST = `SELECT "position", SUM(OCTET_LENGTH("messages")) OVER (ORDER BY "position" DESC) AS "bytes" FROM "MemoryTurn"
  WHERE ${SESSION} AND "position" < ? AND "messages" IS NOT NULL ORDER BY "position" DESC LIMIT ?`;
const KEPT = `SELECT "messages" FROM "MemoryTurn" WHERE ${SESSION}
  AND "position" IN (SELECT "position" FROM (${LATEST}) AS "latest" WHERE "bytes" <= ?) ORDER BY "position"`;
const FIRST_SINCE = `SELECT MIN("position") AS "position" FROM "MemoryTurn" WHERE ${SESSION} AND "createdAt" >= ?`;
const LAST_POSITION = 2 ** 31 - 1;

/**
 * One session of an agent's memory, as one step uses it. A turn takes its place in the session when it begins and
 * waits for those before it, so messages that arrive together keep their order. It does not wait for a run that
 * is itself waiting for a person; that turn keeps its place, and is heard from then on.
 * A turn that is run again takes the place of the first, but a test leaves a real conversation as it is.
 */
export class Conversation {
  private session: Param[];
  private readonly real: Param[];
  /** A rehearsal or a test that keeps its turns in a session of its own. */
  private readonly aside: () => Param[];
  /** For such a test, where it stops reading the real session. */
  private readsUpTo: number | undefined;
  private own: [runId: string, step: string];

  constructor(
    private readonly execution: Execution,
    private readonly step: RunningStep,
    private readonly spec: MemorySpec,
  ) {
    const { scope, name, sessionKey } = spec;
    if (sessionKey.trim() === '') {
      throw new MillraceError(
        'MISSING_VALUE',
        "The memory's session key is empty, which would put every caller in one conversation.",
      );
    }
    const home = { run: execution.runId, workflow: step.task.frame.call.workflowId, workspace: name }[scope];
    const sessionOf = (...parts: unknown[]) => [
      execution.workspace.id,
      createHash('sha256').update(JSON.stringify(parts)).digest('base64url'),
    ];
    this.real = sessionOf(scope, home, sessionKey);
    this.aside = () => sessionOf(scope, home, sessionKey, execution.runId);
    this.session = execution.rehearsal ? this.aside() : this.real;
    this.own = [execution.runId, step.task.address];
  }

  /** What `state.memory` holds: the text of the latest turns, oldest first. */
  async read(): Promise<{ turns: number; messages: { role: string; text: string }[] }> {
    const firstPlace = this.execution.history.basedOn ? await this.relateToEarlierRuns() : undefined;
    const turns = await this.turnsBefore(firstPlace ?? LAST_POSITION);
    const textOf = ({ content }: Message) => content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    const messages = turns.flat().map((message) => ({ role: message.role, text: textOf(message) }));
    return { turns: turns.length, messages: messages.filter(({ text }) => text !== '') };
  }

  async open(): Promise<OpenTurn> {
    const { lease, secrets } = this.execution;
    if (this.execution.history.basedOn || lease.run.trigger === 'test') await this.relateToEarlierRuns();
    const position = await this.takePlace();
    await this.waitForEarlier(position);
    const unheard = await this.unheardBefore(position);
    return {
      earlier: [...(await this.turnsBefore(position)).flat(), ...unheard],
      keep: (messages) =>
        lease.attach({
          sql: `UPDATE "MemoryTurn" SET "messages" = ? WHERE ${OWN_TURN}`,
          params: [JSON.stringify(secrets.mask([...unheard, ...messages])), ...this.own],
        }),
      drop: () =>
        lease.attach({ sql: `DELETE FROM "MemoryTurn" WHERE ${OWN_TURN} AND "messages" IS NULL`, params: this.own }),
    };
  }

  private get isVisitors(): boolean {
    return this.spec.sessionKey.startsWith('conv_');
  }

  /** Gives the position of the turn that this one takes the place of, if any. */
  private async relateToEarlierRuns(): Promise<number | undefined> {
    const { execution, step } = this;
    if (execution.rehearsal || this.spec.scope === 'run') return;
    const first = await firstRunOf(execution);
    const firstTurn: typeof this.own = [first.id, step.task.address];
    const [row] = await execution.host.sql.query<{ position: number; session: string }>(OWN_PLACE, firstTurn);
    const isSameSession = row?.session === this.real[1];
    if (execution.lease.run.trigger === 'test' && (!first.isTest || this.isVisitors)) {
      this.session = this.aside();
      this.readsUpTo = row && isSameSession ? row.position : LAST_POSITION;
    } else if (!row || isSameSession) {
      this.own = firstTurn;
      return row?.position;
    }
  }

  /** A chat's messages start no run while a member has it, so the next turn brings them into the memory. */
  private async unheardBefore(position: number): Promise<Message[]> {
    const { sessionKey: conversationId, historyLimit, scope } = this.spec;
    if (!this.isVisitors || historyLimit === 0 || scope === 'run') return [];
    const [runId] = this.own;
    return saidInTakeOver(this.execution.host.sql, { conversationId, runId, session: this.session, position });
  }

  /** The place is taken in the run's own commit, so turns stand in the order in which their runs were answered. */
  private async takePlace(): Promise<number> {
    const { host, lease } = this.execution;
    for (;;) {
      lease.attach({ sql: TAKE_PLACE, params: [...this.session, ...this.session, ...this.own, new Date()] });
      await lease.sync();
      const [row] = await host.sql.query<{ position: number }>(OWN_PLACE, this.own);
      if (row) return row.position;
    }
  }

  private async waitForEarlier(position: number): Promise<void> {
    const { execution, step } = this;
    const deadline = Date.now() + LONGEST_WAIT_MS;
    for (let delay = FIRST_POLL_MS; Date.now() < deadline; delay = Math.min(delay * 2, LAST_POLL_MS)) {
      const turns = await execution.host.sql.query<{ runId: string; step: string }>(UNDER_WAY, [
        ...this.session,
        position,
        this.own[0],
      ]);
      const siblings = turns.filter(({ runId }) => runId === this.own[0]).map((turn) => turn.step);
      for (const address of siblings) if (!isInside(step.task.address, address)) await step.pauseFor(address);
      if (siblings.length === turns.length) {
        if (siblings.length > 0) await execution.lease.sync();
        return;
      }
      await sleep(delay, undefined, { signal: step.signal });
    }
  }

  private async turnsBefore(position: number): Promise<Message[][]> {
    const turns = await this.turnsIn(this.session, position);
    const time = this.execution.history.script?.memoryAt;
    const end = time === undefined ? this.readsUpTo : await this.positionAt(time);
    if (end === undefined) return turns;
    const all = [...(await this.turnsIn(this.real, end)), ...turns];
    return all.slice(Math.max(all.length - this.spec.historyLimit, 0));
  }

  private async positionAt(time: string): Promise<number> {
    const { sql } = this.execution.host;
    const [next] = await sql.query<{ position: number | null }>(FIRST_SINCE, [...this.real, new Date(time)]);
    return next?.position ?? LAST_POSITION;
  }

  private async turnsIn(session: Param[], position: number): Promise<Message[][]> {
    const rows = await this.execution.host.sql.query<{ messages: string }>(KEPT, [
      ...session,
      ...session,
      position,
      this.spec.historyLimit,
      LIMITS.memoryBytes,
    ]);
    return rows.map(({ messages }) => JSON.parse(messages));
  }
}
