// A handler may start a workflow over HTTP. Its requests name its run, and so do those of each run that they start.
import type { IncomingHttpHeaders } from 'node:http';
import type { Outbound } from '@/lib/platform/outbound';

const HEADER = 'millrace-failure-run';

export const namingFailureRun = (runId: string, outbound: Outbound): Outbound => ({
  ...outbound,
  request: (request) => outbound.request({ ...request, headers: { ...request.headers, [HEADER]: runId } }),
});

/** The On Failure run that a request says it comes from. */
export function failureRunOf(headers: IncomingHttpHeaders): string | undefined {
  const named = headers[HEADER];
  return typeof named === 'string' && /^run_\w{1,64}$/.test(named) ? named : undefined;
}
