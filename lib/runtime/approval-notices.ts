import { type Decider, isAssigned, mayDecide } from '@/lib/engine/deciders';
import { MillraceError, UnansweredError } from '@/lib/errors';
import { asMarkup } from '@/lib/expression';
import { postMessage } from '@/lib/nodes/connect/slack/api';
import type { Platform } from '@/lib/platform';
import { ConflictError, type Statement } from '@/lib/platform/database';
import { Secrets } from '@/lib/platform/secrets';
import { Sweeper } from '@/lib/platform/sweeper';
import type { Services } from '@/lib/services';
import { byMail, IN_SLACK } from '@/lib/services/approvals/links';
import type { ApprovalView } from '@/lib/services/approvals/schema';
import { approvalFor } from '@/lib/services/approvals/typed-secrets';
import { membersOf } from '@/lib/services/members/roll';

interface Notice {
  approvalId: string;
  medium: 'mail' | 'slack';
  workspaceId: string;
  place: string;
  attempts: number;
  sending: number;
}

const PROMPT_CHARACTERS = 2000;
const MOST_ATTEMPTS = 5;
const RETRY_MS = 15_000;
/** Longer than a post can take. One that is still marked as sending by then was cut short by a crash. */
const POST_MS = 300_000;

const ONE = '"approvalId" = ? AND "medium" = ? AND "attempts" = ?';
const keyOf = ({ approvalId, medium, attempts }: Notice) => [approvalId, medium, attempts];
const removal = (notice: Notice): Statement => ({
  sql: `DELETE FROM "ApprovalNotice" WHERE ${ONE}`,
  params: keyOf(notice),
  guarded: true,
});
const putOff = (notice: Notice, ms: number, sending: boolean): Statement => ({
  sql: `UPDATE "ApprovalNotice" SET "dueAt" = ?, "sending" = ?, "attempts" = "attempts" + ? WHERE ${ONE}`,
  params: [new Date(Date.now() + ms), sending, Number(sending), ...keyOf(notice)],
  guarded: true,
});

const shortened = ({ prompt }: ApprovalView) =>
  prompt.length > PROMPT_CHARACTERS ? `${prompt.slice(0, PROMPT_CHARACTERS)}…` : prompt;

/** Tells people of the questions that wait for them. Each notice was stored in the same commit as its question. */
export class ApprovalNotices {
  private readonly sweeper: Sweeper;
  /** By workspace, so that one whose Slack is slow holds up no other. */
  private readonly working = new Map<string, Promise<void>>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly platform: Platform,
    private readonly services: Services,
  ) {
    this.sweeper = new Sweeper(
      (warn) => this.sweep(warn),
      (err) => platform.log.warn({ err }, 'a notice of an approval could not be sent'),
    );
  }

  start(): void {
    void this.sweeper.look();
  }

  async stop(): Promise<void> {
    await this.sweeper.stop();
    this.stopping.abort(new MillraceError('SHUTTING_DOWN', 'Millrace was stopped.', { transient: true }));
    await Promise.all(this.working.values());
  }

  private async sweep(warn: (error: unknown) => void): Promise<void> {
    const due = 'SELECT DISTINCT "workspaceId" FROM "ApprovalNotice" WHERE "dueAt" <= ?';
    for (const { workspaceId } of await this.platform.database.sql.query<Notice>(due, [new Date()])) {
      if (this.working.has(workspaceId)) continue;
      const work = this.sendAll(workspaceId).catch((error) => void (error instanceof ConflictError || warn(error)));
      this.working.set(
        workspaceId,
        work.finally(() => this.working.delete(workspaceId)),
      );
    }
  }

  private async sendAll(workspaceId: string): Promise<void> {
    const { sql } = this.platform.database;
    const due = 'SELECT * FROM "ApprovalNotice" WHERE "workspaceId" = ? AND "dueAt" <= ? ORDER BY "dueAt" LIMIT 100';
    for (const notice of await sql.query<Notice>(due, [workspaceId, new Date()])) {
      if (this.stopping.signal.aborted) return;
      const workspace = this.services.workspace(workspaceId);
      const found = await workspace.approvals.find(notice.approvalId);
      const approval = found && (await approvalFor({ workspace, rights: [] }, found));
      if (approval?.status !== 'open') await sql.transact([removal(notice)]);
      else await (notice.medium === 'mail' ? this.mail(notice, approval) : this.post(notice, approval));
    }
  }

  private async mail(notice: Notice, approval: ApprovalView): Promise<void> {
    const { workspaceId } = notice;
    const { id, assignees, workflowName } = approval;
    const members = await membersOf(this.platform.database.sql, workspaceId);
    const isAsked = (member: Decider) => mayDecide(assignees, member) && isAssigned(assignees, byMail(member));
    const asked = ((await this.services.mail.isSetUp()) ? members.map(byMail) : members).filter(isAsked);
    if (asked.length === 0) {
      const reason = members.map(byMail).some(isAsked)
        ? 'who can decide it once you confirm their address under Members'
        : 'and no member who can approve is among them';
      await this.alert(notice, approval, `It is assigned to ${assignees.join(', ')}, ${reason}.`);
    }
    const mails = asked.map((member) => ({
      to: member.user.email,
      workspaceId,
      subject: `${workflowName} needs your decision`,
      text: shortened(approval),
      link: { label: 'Review and decide', path: this.services.approvalLinks.pathTo(workspaceId, id, member.user.id) },
    }));
    await this.services.mail.send(mails, [removal(notice)]);
  }

  private async post(notice: Notice, approval: ApprovalView): Promise<void> {
    const { sql } = this.platform.database;
    const giveUp = async (last: Notice, reason: string) => {
      await this.alert(last, approval, `Its notice may not have reached Slack. ${reason}`);
      await sql.transact([removal(last)]);
    };
    if (notice.sending) return giveUp(notice, 'Millrace stopped while it was being posted.');
    await sql.transact([putOff(notice, POST_MS, true)]);
    const claimed = { ...notice, attempts: notice.attempts + 1 };
    const { vault, outbound } = this.services.workspace(notice.workspaceId);
    const secrets = new Secrets();
    const caller = {
      credentials: vault.usedBy({ outbound, secrets }),
      mask: (text: string) => secrets.maskText(text),
      signal: this.stopping.signal,
    };
    try {
      await postMessage(caller, JSON.parse(notice.place), this.announcement(notice, approval));
    } catch (error) {
      if (!(error instanceof MillraceError)) throw error;
      const mayHeal = error.transient && !(error instanceof UnansweredError) && claimed.attempts < MOST_ATTEMPTS;
      return mayHeal
        ? sql.transact([putOff(claimed, RETRY_MS * 2 ** notice.attempts, false)])
        : giveUp(claimed, error.message);
    }
    await sql.transact([removal(claimed)]);
  }

  /** A channel's link would let anyone in it decide, so that of an assigned question leads to the sign-in. */
  private announcement({ workspaceId }: Notice, approval: ApprovalView): string {
    const { id, assignees, workflowName } = approval;
    const path =
      assignees.length > 0
        ? `/approvals?workspace=${workspaceId}`
        : this.services.approvalLinks.pathTo(workspaceId, id, IN_SLACK);
    const whose = assignees.length > 0 ? ` by ${asMarkup(assignees.join(' or '))}` : '';
    return `*${asMarkup(workflowName)}* needs a decision${whose}\n${asMarkup(shortened(approval))}\n<${this.services.mail.origin()}${path}|Review and decide>`;
  }

  /** At most one a day for each step, however many items of a loop ask. */
  private alert({ workspaceId, medium }: Notice, { workflowId, workflowName, node }: ApprovalView, body: string) {
    return this.services.workspace(workspaceId).alerts.raise({
      key: `approval/${workflowId}/${node}/${medium}/${new Date().toISOString().slice(0, 10)}`,
      title: `A question of ${workflowName} may go unseen`,
      body,
      link: '/approvals',
    });
  }
}
