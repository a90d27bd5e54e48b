import { Secrets } from '@/lib/platform/secrets';
import { draftWorkflow } from '@/lib/services/drafting';
import { type DraftEvent, draftRequest } from '@/lib/services/drafting/schema';
import { route } from '../route';

const LINES = 'application/x-ndjson';
/** Often enough to keep a proxy from closing the answer while a slow model reads its prompt. */
const PULSE_MS = 15_000;

export const draftingRoute = route(
  {
    method: 'post',
    path: '/drafts',
    audit: false,
    summary: 'Draft a workflow from a sentence',
    needs: 'edit',
    body: draftRequest,
    produces: LINES,
  },
  async ({ workspace, body, outgoing, keyId }) => {
    const left = new AbortController();
    const { signal } = left;
    outgoing.on('close', () => left.abort());
    // The head waits for the first event, so that a refusal before it is an ordinary error.
    function report(event: DraftEvent): void {
      if (!outgoing.headersSent) {
        outgoing.writeHead(200, { 'content-type': LINES, 'cache-control': 'no-store', 'x-accel-buffering': 'no' });
      }
      outgoing.write(`${JSON.stringify(event)}\n`);
    }
    const pulse = setInterval(() => outgoing.headersSent && outgoing.write('\n'), PULSE_MS);
    try {
      report(
        await draftWorkflow(
          workspace,
          body,
          { outbound: workspace.outbound, secrets: new Secrets(), source: keyId },
          { signal, report },
        ),
      );
      outgoing.end();
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      clearInterval(pulse);
    }
  },
);
