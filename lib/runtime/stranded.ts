import { RUN } from '@/lib/engine/address';
import type { MillraceError } from '@/lib/errors';
import { parseSignal } from '@/lib/services/runs/signals';
import type { Host, Opening } from './execution';
import { deleteSignal, readSignals } from './journal';
import { Lease } from './lease';
import { Gate } from './meter';

type Stranded = Omit<Opening, 'graph' | 'variables'>;

/** Ends a claimed run whose version this release cannot compile. It can be resumed under a release that can. */
export async function endStranded(
  host: Host,
  { run, fence, sequence, history, workspace }: Stranded,
  cause: MillraceError,
) {
  const lease = new Lease(run, fence, sequence, history, host.group, {
    standing: () => ({ status: history.run.status, busy: false, wakeAt: null }),
    committed: (view) => host.committed(view, false),
    releasing() {},
    released() {},
    lost() {},
  });
  const signals = await readSignals(host.sql, run.id);
  history.observe = (entry) => lease.mirror(entry);
  for (const { id } of signals) lease.attach(deleteSignal(id));
  new Gate(history, lease, workspace.caps).writeOff();
  for (const [approvalId, address] of [...history.questions]) history.add('answered', address, { approvalId });
  if (!history.ended) {
    const message = `This run's version cannot run on this release of Millrace. Mend the workflow, publish it and start a new run. ${cause.message}`;
    const isCancelled = signals.some(({ body }) => parseSignal(body).kind === 'cancel');
    if (isCancelled) history.add('cancelled', RUN, undefined);
    else history.add('failed', RUN, { error: { code: cause.code, message } });
  }
  await lease.sync();
}
