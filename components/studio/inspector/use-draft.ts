import { useState } from 'react';

/**
 * What someone has typed, for as long as the file still holds what it was last saved as. This keeps text that the
 * file cannot hold, such as `1.` or a row with no name yet, and still follows an undo.
 */
export function useDraft<Draft>(value: unknown, fromValue: () => Draft) {
  const [held, setHeld] = useState<{ draft: Draft; value: unknown }>();
  const isCurrent = held !== undefined && held.value === value;
  if (held && !isCurrent) setHeld(undefined);
  return [
    isCurrent ? held.draft : fromValue(),
    (draft: Draft, saved: unknown) => setHeld({ draft, value: saved }),
  ] as const;
}
