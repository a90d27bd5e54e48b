import { MillraceError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import type { Writer } from '@/lib/platform/database';

/** What a revision counts beside its value, so that their number is bounded too. */
const ROW_BYTES = 1024;
/** Another process may begin a run on a revision that has just been replaced. */
const CLOCK_MARGIN_MS = 60_000;
const DELETED_AT_ONCE = 500;

interface Revision {
  name: string;
  revision: number;
  /** 0 for a deletion. */
  bytes: number;
  createdAt: Date;
}

const exceeded = (message: string) => new MillraceError('LIMIT_EXCEEDED', message);
const weigh = (rows: Revision[], extra = 0) => rows.reduce((sum, { bytes }) => sum + bytes + extra, 0);

/** Oldest first, those that no unfinished run can read. A variable's earlier revisions always go before its later ones. */
async function droppable({ run }: Writer, rows: Revision[]): Promise<Revision[]> {
  const oldest = await run.findFirst({ where: { endedAt: null }, orderBy: { id: 'asc' }, select: { createdAt: true } });
  const horizon = (oldest?.createdAt.getTime() ?? Date.now()) - CLOCK_MARGIN_MS;
  const settled = rows.filter(({ createdAt }) => createdAt.getTime() < horizon);
  const inForce = new Map(settled.map((row) => [row.name, row]));
  return settled.filter((row) => row.bytes === 0 || inForce.get(row.name) !== row);
}

/** Judges the variables as a change has left them, within its transaction, and makes room in their history. */
export async function keepWithinBounds(tables: Writer): Promise<void> {
  const rows = await tables.variableRevision.findMany({
    select: { name: true, revision: true, bytes: true, createdAt: true },
    orderBy: { revision: 'asc' },
  });
  const current = [...new Map(rows.map((row) => [row.name, row])).values()].filter(({ bytes }) => bytes > 0);
  if (current.length > LIMITS.variablesPerWorkspace)
    throw exceeded(`A workspace has at most ${LIMITS.variablesPerWorkspace} variables. Delete one first.`);
  if (weigh(current) > LIMITS.variablesBytes)
    throw exceeded(
      `A workspace's variables hold at most ${formatBytes(LIMITS.variablesBytes)}. Shorten or delete some.`,
    );

  let excess = weigh(rows, ROW_BYTES) - LIMITS.variableHistoryBytes;
  if (excess <= 0) return;
  const dropped: number[] = [];
  for (const { revision, bytes } of await droppable(tables, rows)) {
    if (excess <= 0) break;
    dropped.push(revision);
    excess -= bytes + ROW_BYTES;
  }
  if (excess > 0) {
    const full = `The variables' history is at its limit of ${formatBytes(LIMITS.variableHistoryBytes)}`;
    throw exceeded(`${full}, and runs may still read it. Wait a minute, and let old runs end or cancel them.`);
  }
  while (dropped.length > 0)
    await tables.variableRevision.deleteMany({ where: { revision: { in: dropped.splice(0, DELETED_AT_ONCE) } } });
}
