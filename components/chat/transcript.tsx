import { ArrowDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/button';
import { useFollowing } from './use-following';

/** Keeps the end in view as it grows, unless the reader has scrolled up. A new `anchor` brings it back. */
export function Transcript({ anchor, children }: { anchor: unknown; children: ReactNode }) {
  const { following, follow, log } = useFollowing(anchor);
  return (
    <div className="relative min-h-0 flex-1">
      <div {...log} className="relative h-full overflow-y-auto -outline-offset-2">
        <div className="grid grid-cols-1 gap-5 p-4">{children}</div>
      </div>
      {!following && (
        <IconButton
          variant="secondary"
          icon={ArrowDown}
          label="Go to the end"
          onClick={follow}
          className="absolute inset-x-0 bottom-2 mx-auto rounded-full!"
        />
      )}
    </div>
  );
}
