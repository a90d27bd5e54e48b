import { useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { Badge } from '@/components/ui/badge';
import { Dialog } from '@/components/ui/dialog';
import { Select } from '@/components/ui/input';
import { ErrorState, Skeleton } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import type { VersionSummary } from '@/lib/services/versions/schema';
import { useSession, useStudio } from '../state/context';
import { Comparison } from './comparison';
import { useVersion, useVersions } from './use-versions';
import { VersionActions } from './version-actions';

/** Stands where a version's id does. */
const DRAFT = 'draft';

const ENTRY =
  'grid w-full grid-cols-1 content-start gap-0.5 rounded-md px-2.5 py-2 text-left hover:bg-hover aria-[current=true]:bg-hover max-md:h-full max-md:w-44';

interface Versions {
  versions: VersionSummary[];
  live: VersionSummary | undefined;
}

function VersionList({ versions, live, shown, onShow }: Versions & { shown: string; onShow(id: string): void }) {
  const hasChanges = useStore(useSession().autosave.remote, (remote) => remote.hasChanges);
  const entry = (id: string) => ({ 'aria-current': shown === id, onClick: () => onShow(id), className: ENTRY });
  return (
    <ul
      aria-label="Versions"
      className="flex shrink-0 gap-0.5 overflow-auto p-2 max-md:border-b md:w-64 md:flex-col md:border-r"
    >
      <li>
        <button type="button" {...entry(DRAFT)}>
          <span className="font-medium">Draft</span>
          <span className="text-muted text-xs">
            {live ? (hasChanges ? 'Has unpublished changes' : 'The same as the live version') : 'Not published yet'}
          </span>
        </button>
      </li>
      {versions.map(({ id, number, note, publishedBy, createdAt }) => (
        <li key={id}>
          <button type="button" {...entry(id)}>
            <span className="flex items-center justify-between font-medium">
              Version {number} {id === live?.id && <Badge tone="success">Live</Badge>}
            </span>
            {note && (
              <span
                className={`wrap-anywhere whitespace-pre-line max-md:line-clamp-2 ${id === shown ? '' : 'line-clamp-2'}`}
              >
                {note}
              </span>
            )}
            <span className="truncate text-muted text-xs">
              <Time value={createdAt} />
              {publishedBy && ` · ${publishedBy}`}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

function Browser({ versions, live, onClose }: Versions & { onClose(): void }) {
  const draft = useStudio(({ file }) => file);
  const hasChanges = useStore(useSession().autosave.remote, (remote) => remote.hasChanges);
  const newestFirst = [DRAFT, ...versions.map(({ id }) => id)];
  const pairFor = (shown: string) => ({
    shown,
    other: (shown === DRAFT ? live?.id : newestFirst[newestFirst.indexOf(shown) + 1]) ?? '',
  });
  const [{ shown, other }, setPair] = useState(() => pairFor(live && !hasChanges ? live.id : DRAFT));

  const useSide = (id: string) => {
    const query = useVersion(id === DRAFT || id === '' ? undefined : id);
    const version = versions.find((candidate) => candidate.id === id);
    return { query, version, file: id === DRAFT ? draft : query.data?.file };
  };
  const [own, theirs] = [useSide(shown), useSide(other)];
  // Changes always read forwards in time, whichever of the two was chosen first.
  const [before, after] =
    newestFirst.indexOf(other) < newestFirst.indexOf(shown) && other ? [own, theirs] : [theirs, own];
  const failed = [own.query, theirs.query].find(({ error }) => error);
  const nameOf = ({ version }: typeof own) => (version ? `version ${version.number}` : 'the draft');

  return (
    <div className="flex min-h-0 flex-1 max-md:flex-col">
      <VersionList versions={versions} live={live} shown={shown} onShow={(id) => setPair(pairFor(id))} />
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">
        <div className="flex min-h-12 flex-wrap items-center gap-x-3 gap-y-2 border-b px-3 py-2">
          <Select
            aria-label="Compare with"
            value={other}
            onChange={({ target }) => setPair({ shown, other: target.value })}
          >
            <option value="">Compare with nothing</option>
            {shown !== DRAFT && <option value={DRAFT}>Compare with the draft</option>}
            {versions
              .filter(({ id }) => id !== shown)
              .map(({ id, number }) => (
                <option key={id} value={id}>
                  Compare with version {number}
                </option>
              ))}
          </Select>
          <h3 className="flex-1 whitespace-nowrap text-muted">
            {other ? `From ${nameOf(before)} to ${nameOf(after)}` : `All of ${nameOf(after)}`}
          </h3>
          {own.version && (
            <VersionActions version={own.version} file={own.file} isLive={shown === live?.id} onRestored={onClose} />
          )}
        </div>
        {failed?.error && <ErrorState error={failed.error} onRetry={failed.refetch} />}
        {!failed &&
          (after.file && (before.file || !other) ? (
            <Comparison key={`${shown} ${other}`} before={before.file} after={after.file} />
          ) : (
            <div className="p-4">
              <Skeleton />
            </div>
          ))}
      </div>
    </div>
  );
}

export function History({ onClose }: { onClose(): void }) {
  const { autosave } = useSession();
  const { query, versions, live } = useVersions();
  // Someone else may have published since the editor opened. If this fails, so does the list, which says why.
  useEffect(() => void autosave.flush().then(() => autosave.fetchRemote().catch(() => {})), [autosave]);
  return (
    <Dialog
      full
      guarded
      open
      title="Version history"
      description="Each publish makes a version. Compare any two, or go back to one."
      onOpenChange={onClose}
    >
      {versions && <Browser versions={versions} live={live} onClose={onClose} />}
      {!versions && (
        <div className="p-4">
          {query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Skeleton />}
        </div>
      )}
    </Dialog>
  );
}
