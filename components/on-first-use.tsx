import { type ComponentType, lazy, type ReactNode, Suspense } from 'react';
import { Contained } from './contained';
import { Notice } from './ui/states';

export const NOT_LOADED = (
  <div className="p-3">
    <Notice>
      A part of this page could not be loaded. Check your connection, then{' '}
      <button type="button" className="underline" onClick={() => location.reload()}>
        reload
      </button>
      .
    </Notice>
  </div>
);

/** A component whose script is fetched when it is first shown. If that fails, the page around it goes on working. */
export function onFirstUse<Props extends object>(load: () => Promise<ComponentType<Props>>, loading?: ReactNode) {
  const Loaded = lazy(async () => ({ default: await load() }));
  return (props: Props) => (
    <Contained fallback={NOT_LOADED}>
      <Suspense fallback={loading}>
        <Loaded {...props} />
      </Suspense>
    </Contained>
  );
}
