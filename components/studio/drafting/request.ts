import { api } from '@/components/api/client';
import type { DraftEvent, DraftOutcome, DraftRequest } from '@/lib/services/drafting/schema';

export async function requestDraft(
  request: DraftRequest,
  signal: AbortSignal,
  onEvent: (event: DraftEvent) => void,
): Promise<DraftOutcome> {
  const { body } = await api.send('POST', '/drafts', request, { signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (;;) {
    const read = await reader?.read().catch(() => undefined);
    if (!read || read.done) throw new Error('The connection was lost before the draft was finished. Try again.');
    const lines = (unfinished + read.value).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines.filter(Boolean)) {
      const event: DraftEvent = JSON.parse(line);
      onEvent(event);
      if (event.type === 'drafted' || event.type === 'failed') return event;
    }
  }
}
