import { useSyncExternalStore } from 'react';

function onHashChange(notify: () => void) {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}

/** What follows the # in the address, which reaches no log and no other site. Undefined on the server. */
export const useFragment = () =>
  useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => undefined,
  );
