import dynamic from 'next/dynamic';

const History = dynamic(() => import('./history').then((loaded) => loaded.History), { ssr: false });

/** Its script is fetched when it first opens. */
export function VersionHistory({ open, onOpenChange }: { open: boolean; onOpenChange(open: boolean): void }) {
  return open && <History onClose={() => onOpenChange(false)} />;
}
