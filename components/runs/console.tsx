import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import type { ConsoleEntry } from '@/lib/services/runs/schema';
import { api } from '../api/client';
import { ErrorState } from '../ui/states';
import { LiveSpeech } from './audio';
import type { LiveRun } from './use-run';
import { FileLink, LongText, ShowMore } from './value-parts';

const PAGE = 50;
const MOST_SHOWN = 1000;

type Live = Pick<LiveRun, 'steps' | 'tokens'>;

/** How many steps have printed or shown something, and the speech that has been streamed. */
export function useConsoleContents({ steps, tokens }: Live) {
  const printers = useMemo(() => [...steps.values()].filter(({ printed }) => printed).length, [steps]);
  const speeches = [...tokens].flatMap(([address, { audio }]) => {
    const step = steps.get(address);
    return step && audio.length > 0 ? [{ step, audio }] : [];
  });
  return { printers, speeches, count: printers + speeches.length };
}

function Entry({ source, children }: { source: ReactNode; children: ReactNode }) {
  return (
    <li className="grid gap-x-3 gap-y-1 px-3 py-2 @lg:grid-cols-[10rem_minmax(0,1fr)]">
      <span className="truncate font-mono text-faint text-xs leading-5">{source}</span>
      <div className="grid min-w-0 gap-1">{children}</div>
    </li>
  );
}

/** Code's lines run together, and each picture or recording stands alone. */
export function Printed({ lines }: Pick<ConsoleEntry, 'lines'>) {
  const text = lines.filter((line) => typeof line === 'string').join('\n');
  return (
    <>
      {text && <LongText text={text} first={4000} className="font-mono text-xs leading-5" />}
      {lines.map((line) => typeof line !== 'string' && <FileLink key={line.file.id} {...line} />)}
    </>
  );
}

interface ConsoleProps extends Live {
  runId: string;
  onSelect?: (address: string) => void;
}

export function Console({ runId, onSelect, ...live }: ConsoleProps) {
  const { printers, speeches } = useConsoleContents(live);
  const [limit, setLimit] = useState(PAGE);
  const { data, error, refetch } = useQuery({
    queryKey: ['console', runId, Math.min(printers, limit), limit],
    queryFn: ({ signal }) =>
      api.get<{ items: ConsoleEntry[] }>(`/runs/${runId}/console`, { search: { limit }, signal }),
    enabled: printers > 0,
    placeholderData: (before, query) => (query?.queryKey[1] === runId ? before : undefined),
  });
  const source = (address: string) =>
    onSelect ? (
      <button type="button" title={address} className="hover:underline" onClick={() => onSelect(address)}>
        {address}
      </button>
    ) : (
      address
    );
  return (
    <div className="@container">
      <ol aria-label="Console" className="divide-y">
        {speeches.slice(-PAGE).map(({ step: { address, attempts, status }, audio }) => (
          <Entry key={`${runId} ${address} ${attempts}`} source={source(address)}>
            <LiveSpeech pieces={audio} complete={status !== 'running'} label={`Speech of ${address}`} />
          </Entry>
        ))}
        {data?.items.map(({ address, lines }) => (
          <Entry key={address} source={source(address)}>
            <Printed lines={lines} />
          </Entry>
        ))}
      </ol>
      {error && <ErrorState error={error} onRetry={refetch} />}
      <div className="border-t px-3 py-2 text-faint text-xs empty:hidden">
        {limit < MOST_SHOWN ? (
          <ShowMore left={printers - limit} noun="step" onClick={() => setLimit(Math.min(limit * 5, MOST_SHOWN))} />
        ) : (
          printers > limit && 'Open a later step to see what it printed.'
        )}
      </div>
    </div>
  );
}
