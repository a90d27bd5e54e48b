import { useSyncExternalStore } from 'react';

function onHashChange(notify: () => void) {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}

/** A link keeps its token after the #, which reaches no log and no other site. */
export function useLinkToken(): string {
  const hash = useSyncExternalStore(
    onHashChange,
    () => location.hash,
    () => '',
  );
  return new URLSearchParams(hash.slice(1)).get('token') ?? '';
}
