import { Search, SearchX } from 'lucide-react';
import { useState } from 'react';
import type { Match } from '@/lib/nodes/knowledge/shapes';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { formatCount, formatDuration } from '../format';
import { Button } from '../ui/button';
import { Input, Select } from '../ui/input';
import { EmptyState, Notice, Skeleton } from '../ui/states';
import { type Cited, PassageDialog, placeOf } from './passage';

function Score({ name, value, main }: { name: string; value: number | null; main?: boolean }) {
  return (
    <div className="flex gap-1.5">
      <dt className="text-faint">{name}</dt>
      <dd className={main ? 'font-semibold text-accent' : 'text-muted'}>{value?.toFixed(3) ?? '–'}</dd>
    </div>
  );
}

function Matches({ matches }: { matches: Match[] }) {
  const [opened, setOpened] = useState<Cited>();
  return (
    <>
      <ol aria-label="Matches" className="card divide-y overflow-hidden">
        {matches.map((match) => (
          <li key={match.id} className="relative grid grid-cols-1 gap-1 p-4 hover:bg-sunken">
            <div className="flex flex-wrap items-baseline justify-between gap-x-4 gap-y-1">
              <button
                type="button"
                className="wrap-anywhere text-left font-medium after:absolute after:inset-0"
                onClick={() => setOpened({ ...match, passage: match.text })}
              >
                {placeOf(match)}
              </button>
              <dl className="flex gap-3 text-xs tabular-nums">
                <Score main name="Score" value={match.score} />
                <Score name="Vector" value={match.vectorScore} />
                <Score name="Keyword" value={match.keywordScore} />
              </dl>
            </div>
            <p dir="auto" className="wrap-anywhere line-clamp-3 text-muted">
              {match.text}
            </p>
          </li>
        ))}
      </ol>
      {opened && <PassageDialog cited={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}

/** A query costs a call to the model, so it is sent only when it is asked for. */
export function QueryPanel({ path }: { path: string }) {
  const [query, setQuery] = useState('');
  const [keywordWeight, setKeywordWeight] = useState(0.3);
  const [topK, setTopK] = useState(5);
  async function search() {
    const began = performance.now();
    const { matches } = await api.post<{ matches: Match[] }>(`${path}/query`, { query, keywordWeight, topK });
    return { matches, keywordWeight, topK, tookMs: performance.now() - began };
  }
  const { mutate, data, error, isPending, isIdle } = useAction(search, { inlineError: true });
  const isStale = data && (data.keywordWeight !== keywordWeight || data.topK !== topK);
  return (
    <div className="grid grid-cols-1 gap-3">
      <form
        className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-2 gap-y-3"
        onSubmit={(event) => {
          event.preventDefault();
          mutate();
        }}
      >
        <Input
          required
          aria-label="Query"
          placeholder="Ask a question"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
        <Button type="submit" icon={Search}>
          Search
        </Button>
        <div className="col-span-2 flex flex-wrap items-center gap-x-3 gap-y-2 sm:gap-x-6 text-muted">
          <label className="flex items-center gap-2">
            Keyword weight
            <input
              type="range"
              min={0}
              max={1}
              step={0.05}
              className="w-20 accent-accent sm:w-36"
              value={keywordWeight}
              onChange={({ target }) => setKeywordWeight(target.valueAsNumber)}
            />
            <span aria-hidden className="w-8 font-medium text-ink tabular-nums">
              {keywordWeight.toFixed(2)}
            </span>
          </label>
          <Select aria-label="Matches to show" value={topK} onChange={({ target }) => setTopK(Number(target.value))}>
            {[5, 10, 20, 50].map((count) => (
              <option key={count} value={count}>
                Top {count}
              </option>
            ))}
          </Select>
          <p role="status" className="ml-auto text-faint text-xs tabular-nums">
            {isStale
              ? 'Search again to apply this'
              : data && `${formatCount(data.matches.length, 'result')} in ${formatDuration(data.tookMs)}`}
          </p>
        </div>
      </form>
      {isIdle && (
        <EmptyState icon={Search} title="Try a query">
          See which passages an agent would be shown. A keyword weight of 0 goes by meaning alone, and 1 by words alone.
        </EmptyState>
      )}
      {isPending && <Skeleton />}
      {error && <Notice>{error.message}</Notice>}
      {data?.matches.length === 0 && <EmptyState icon={SearchX} title="Nothing matches" />}
      {Boolean(data?.matches.length) && <Matches matches={data?.matches ?? []} />}
    </div>
  );
}
