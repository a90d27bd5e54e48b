import dynamic from 'next/dynamic';

const Drafting = dynamic(() => import('./dialog').then((loaded) => loaded.Drafting), { ssr: false });

/** "Draft with a prompt". Its script is fetched when it first opens. */
export function DraftDialog({ open, onOpenChange }: { open: boolean; onOpenChange(open: boolean): void }) {
  return open && <Drafting onClose={() => onOpenChange(false)} />;
}
