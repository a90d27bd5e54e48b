import type { JsonObject } from '@/lib/json';
import type { SchedulePreview } from '@/lib/services/channels/schema';
import type { Search } from '../api/client';
import { useApi } from '../api/queries';
import { formatRelative } from '../format';
import { Notice, Skeleton } from '../ui/states';
import { useNow } from '../ui/time';

const REFRESH_MS = 30_000;

/** When a schedule with this config ticks next: from now on, or from the tick `first`. */
export function NextTicks({ config, first }: { config: JsonObject; first?: string | undefined }) {
  const { by, cron, timeZone, every, unit } = config;
  const search = (by === 'interval' ? { by, every, unit, first } : { by, cron, timeZone }) as Search;
  const { data, error } = useApi<SchedulePreview>('/schedule-preview', { search, refetchInterval: REFRESH_MS });
  const now = useNow(REFRESH_MS);
  // The checks say what is wrong with the timing, beside its field.
  if (error?.code === 'INVALID_REQUEST') return null;
  if (error) return <Notice>{error.message}</Notice>;
  if (!data) return <Skeleton rows={3} />;
  const { format } = new Intl.DateTimeFormat(undefined, {
    ...{ weekday: 'short', month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', timeZoneName: 'short' },
    second: search.unit === 'seconds' ? '2-digit' : undefined,
    timeZone: search.timeZone as string | undefined,
  });
  return (
    <div className="grid grid-cols-1 gap-2">
      <p className="text-muted">{data.words}</p>
      <ol aria-label="Next runs" className="divide-y rounded-md border tabular-nums">
        {data.ticks.map((tick) => (
          <li key={tick} className="flex flex-wrap justify-between gap-x-3 px-3 py-1.5">
            <time dateTime={tick}>{format(new Date(tick))}</time>
            <span className="text-faint">{formatRelative(tick, now)}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
