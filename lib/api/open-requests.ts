import type { ServerResponse } from 'node:http';
import { MillraceError } from '@/lib/errors';
import { Roster } from '@/lib/platform/roster';

/** How long a request may outlast its caller's access, if that ends by itself or in another process. */
const RECHECK_MS = 1000;

const open = new Roster<ServerResponse, () => Promise<unknown>>();
let timer: NodeJS.Timeout | undefined;

/** Cuts each stream, held answer and upload whose caller would now be refused. */
export async function endLapsedRequests(): Promise<void> {
  await Promise.all(
    Array.from(open, ([outgoing, admit]) =>
      admit().catch((error) => {
        if (error instanceof MillraceError && !error.transient && open.delete(outgoing)) outgoing.destroy();
      }),
    ),
  );
}

async function recheck(): Promise<void> {
  await endLapsedRequests();
  timer = open.size > 0 ? timer?.refresh() : undefined;
}

/** Until `release`, the request lasts only while `admit` goes on resolving. */
export function hold(outgoing: ServerResponse, admit: () => Promise<unknown>): void {
  open.set(outgoing, admit);
  timer ??= setTimeout(recheck, RECHECK_MS).unref();
}

export const release = (outgoing: ServerResponse) => void open.delete(outgoing);
