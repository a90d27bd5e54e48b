import { setTimeout as sleep } from 'node:timers/promises';
import type { ApprovalView } from '@/lib/services/approvals/schema';
import type { Workspace } from '@/tests/support/server-process';
import type { Report } from './report';
import { type Kind, writeInDoubt } from './workloads';
import type { World } from './world';

export type Tenant = Workspace & { workflows: Record<Kind, string> };

export interface Order {
  tenant: Tenant;
  kind: Kind;
  /** How long its timer is, if it has one. */
  seconds: number;
}

const PATIENCE_MS = 5000;
const RETRY_MS = 400;
const INBOX_MS = 250;
/** A server that is down, or the proxy's word for it, and a server that says to come back. */
const COME_BACK = [undefined, 502, 503];

/** The answer, unless the server hangs up or keeps silent. */
export function attempt(workspace: Pick<Workspace, 'request'>, ...request: Parameters<Workspace['request']>) {
  return Promise.race([
    workspace.request(...request).catch(() => undefined),
    sleep(PATIENCE_MS, undefined, { ref: false }),
  ]);
}

/** The programs that start runs, and the person who answers approvals. */
export class Callers {
  /** By run id. */
  readonly accepted = new Map<string, Order>();
  /** How many orders are not accepted yet. */
  unanswered = 0;
  private readonly deciding = new Set<string>();
  private present = true;

  constructor(
    private readonly world: World,
    private readonly report: Report,
  ) {}

  /** Asks again under one idempotency key until the run is accepted. */
  async order(order: Order, key: string, wait: number): Promise<void> {
    const { tenant, kind, seconds } = order;
    const path = `/workflows/${tenant.workflows[kind]}/runs?wait=${wait}`;
    for (this.unanswered++; this.present; await sleep(RETRY_MS)) {
      const run = await this.send(tenant, 'POST', path, { input: { seconds } }, { 'idempotency-key': key });
      if (!run) continue;
      this.accepted.set(run.id, order);
      this.unanswered--;
      this.report.count('runs: ordered and accepted');
      return;
    }
  }

  async watchInbox(tenant: Tenant, exceptApproval: string): Promise<void> {
    this.deciding.add(exceptApproval);
    for (; this.present; await sleep(INBOX_MS)) {
      for (const approval of (await this.send(tenant, 'GET', '/approvals'))?.items ?? [])
        if (!this.deciding.has(approval.id)) void this.decide(tenant, approval);
    }
  }

  leave(): void {
    this.present = false;
  }

  /** Has a write in doubt sent again only if it never arrived, and approves all else. */
  private async decide(tenant: Tenant, approval: ApprovalView): Promise<void> {
    const { id, kind, runId } = approval;
    const isInDoubt = kind === 'outcome-unknown';
    const hasArrived = isInDoubt && this.world.writes.get(runId)?.some(({ name }) => name === writeInDoubt(approval));
    this.deciding.add(id);
    if (!isInDoubt) this.report.count('approvals: questions and tool calls, during the faults');
    else this.report.count(`writes in doubt: ${hasArrived ? 'had arrived, so refused' : 'had not, so approved'}`);
    const body = { decision: hasArrived ? 'reject' : 'approve' };
    for (let tries = 0; this.present; tries++, await sleep(RETRY_MS)) {
      const answer = await attempt(tenant, 'POST', `/approvals/${id}/decision`, body);
      // An earlier try may have counted although its answer was lost.
      if ((tries > 0 && answer?.status === 409) || this.bodyOf(answer, 'a decision')) return;
    }
  }

  private async send(tenant: Tenant, ...request: Parameters<Workspace['request']>) {
    return this.bodyOf(await attempt(tenant, ...request), `${request[0]} ${request[1]}`);
  }

  private bodyOf(answer: Awaited<ReturnType<typeof attempt>>, what: string) {
    if (answer?.status === 200) return answer.body;
    if (!COME_BACK.includes(answer?.status))
      this.report.breach('wrong answers to callers', `${what} got ${JSON.stringify(answer)}`);
  }
}
