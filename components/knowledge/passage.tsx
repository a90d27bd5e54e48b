import { ArrowUpRight, BookOpen } from 'lucide-react';
import type { ChunkView } from '@/lib/services/knowledge/schema';
import { useApi } from '../api/queries';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Link } from '../ui/link';
import { Notice } from '../ui/states';

export interface Cited {
  id: string;
  store: string;
  source: string;
  page: number | null;
  passage: string;
}

/** As the store holds it. Nothing in it is formatted, loaded or run. */
export const PassageText = ({ text }: { text: string }) => (
  <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
    {text}
  </p>
);

export const placeOf = ({ source, page }: Pick<Cited, 'source' | 'page'>) =>
  page === null ? source : `${source}, page ${page}`;

function useSurroundings(id: string) {
  const { data: chunk, error } = useApi<ChunkView>(`/chunks/${encodeURIComponent(id)}`);
  const position = chunk?.position ?? 0;
  const around = useApi<{ items: ChunkView[] }>(`/sources/${chunk?.sourceId}/chunks`, {
    search: { after: position - 2, limit: 3 },
    enabled: Boolean(chunk),
  });
  const at = (place: number) => (error ? undefined : around.data?.items.find((one) => one.position === place)?.text);
  return { chunk: error ? undefined : chunk, error, before: at(position - 1), after: at(position + 1) };
}

const CONTEXT_CHARACTERS = 240;

/** The passage as it was cited, between what its source says before and after it. */
export function PassageDialog({ cited, onClose }: { cited: Cited; onClose: () => void }) {
  const { chunk, error, before, after } = useSurroundings(cited.id);
  const cut = (text: string) => (text.length > CONTEXT_CHARACTERS ? '…' : '');
  return (
    <Dialog open wide onOpenChange={onClose} title={placeOf(cited)} description={`In the store “${cited.store}”`}>
      <div className="grid grid-cols-1 gap-3 text-faint">
        {error && (
          <Notice tone="warning">
            {error.status === 404
              ? 'Its source has since been changed or removed. This is what it said.'
              : error.message}
          </Notice>
        )}
        {before && <PassageText text={cut(before) + before.slice(-CONTEXT_CHARACTERS)} />}
        <blockquote className="rounded-md border-accent border-l-2 bg-accent-soft px-3 py-2 text-ink">
          <PassageText text={cited.passage} />
        </blockquote>
        {after && <PassageText text={after.slice(0, CONTEXT_CHARACTERS) + cut(after)} />}
      </div>
      <DialogActions>
        {/^https?:\/\//.test(cited.source) && (
          <Button asChild icon={ArrowUpRight}>
            <a href={cited.source} target="_blank" rel="noreferrer">
              Open the page
            </a>
          </Button>
        )}
        {chunk && (
          <Button asChild icon={BookOpen}>
            <Link href={`/knowledge/${chunk.storeId}?tab=sources&source=${chunk.sourceId}`} onClick={onClose}>
              Show its source
            </Link>
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}
