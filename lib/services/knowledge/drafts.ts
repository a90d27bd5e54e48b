import { setImmediate as breathe } from 'node:timers/promises';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Document } from '@/lib/nodes/knowledge/shapes';
import { newId } from '@/lib/platform/ids';
import { digest, sourceIdOf } from './editions';
import { slices } from './statements';

export interface DraftChunk {
  draft: Draft;
  id: string;
  position: number;
  page: number | null;
  metadata: string;
  hash: string;
  text: string;
}

/** An edition before it is written. */
export interface Draft {
  id: string;
  sourceId: string;
  name: string;
  chunks: number;
  characters: number;
  fingerprint: string;
  passages: DraftChunk[];
}

/** In one order and without nulls, so that the same metadata is the same text. */
function metadataText(metadata: Document['metadata']): string {
  const entries = Object.entries(metadata ?? {}).filter(([, value]) => value !== null);
  return JSON.stringify(Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1))));
}

/** Gathers the documents by source. Blank texts are left out, since no model embeds one. */
export async function draftsOf(storeId: string, documents: Document[]) {
  const texts = documents.flatMap((document) => [document.text].flat().map((text) => ({ document, text })));
  if (texts.length > LIMITS.chunksPerInsert) {
    throw new MillraceError(
      'INVALID_REQUEST',
      `One insert takes at most ${LIMITS.chunksPerInsert} chunks. Send fewer at a time.`,
    );
  }
  const drafts = new Map<string, Draft>();
  for (const slice of slices(documents, 2000)) {
    for (const { source: name } of slice) {
      const empty = { chunks: 0, characters: 0, fingerprint: '', passages: [] };
      if (!drafts.has(name)) drafts.set(name, { id: newId('ed'), sourceId: sourceIdOf(storeId, name), name, ...empty });
    }
    await breathe();
  }

  const filled = texts.filter(({ text }) => text.trim() !== '');
  const repeats = new Map<string, number>();
  for (const slice of slices(filled, 1000)) {
    for (const { document, text } of slice) {
      const draft = drafts.get(document.source) as Draft;
      const [hash, page, metadata] = [digest(text), document.page ?? null, metadataText(document.metadata)];
      const stem = `chk_${draft.sourceId.slice(-16)}${hash.slice(0, 16)}`;
      const earlier = repeats.get(stem) ?? 0;
      repeats.set(stem, earlier + 1);
      draft.passages.push({
        draft,
        id: earlier ? `${stem}_${earlier}` : stem,
        position: draft.chunks++,
        page,
        metadata,
        hash,
        text,
      });
      draft.characters += text.length;
      draft.fingerprint = digest(`${draft.fingerprint} ${hash} ${page} ${metadata}`);
    }
    await breathe();
  }
  return { drafts: [...drafts.values()], chunks: filled.length, skipped: texts.length - filled.length };
}
