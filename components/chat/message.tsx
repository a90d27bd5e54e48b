// How a conversation looks. Nothing here knows of runs or of the API, so any chat can draw with it.
import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useDeferredValue, useState } from 'react';
import { onFirstUse } from '../on-first-use';

const PlainText = ({ text }: { text: string }) => <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>;
const Markdown = onFirstUse(async () => (await import('./markdown')).default, PlainText, PlainText);

export function UserMessage({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <div className="ml-8 grid gap-1 justify-self-end rounded-xl rounded-br-sm bg-accent-soft px-3 py-2">
      <span className="sr-only">You said:</span>
      <PlainText text={text} />
      {children}
    </div>
  );
}

export function Reply({ text }: { text: string }) {
  return <Markdown text={useDeferredValue(text)} />;
}

export function Typing() {
  return (
    <span role="status" aria-label="Working" className="flex h-5 items-center gap-1">
      {[0, 200, 400].map((delay) => (
        <span
          key={delay}
          className="size-1.5 rounded-full bg-faint motion-safe:animate-pulse"
          style={{ animationDelay: `${delay}ms` }}
        />
      ))}
    </span>
  );
}

interface ChipProps {
  icon: ReactNode;
  label: ReactNode;
  /** What unfolds. It is not rendered until then. */
  children: ReactNode;
}

/** Something that happened on the way to a reply. */
export function Chip({ icon, label, children }: ChipProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-6 max-w-full items-center gap-1.5 rounded-full border bg-surface pr-1.5 pl-2 text-muted text-xs hover:bg-hover aria-expanded:bg-hover"
      >
        {icon}
        <span className="truncate">{label}</span>
        <ChevronRight aria-hidden className={clsx('size-3 shrink-0 text-faint', open && 'rotate-90')} />
      </button>
      {open && <div className="grid min-w-0 basis-full grid-cols-1 gap-2">{children}</div>}
    </>
  );
}

export function Reasoning({ text }: { text: string }) {
  return (
    <div className="border-line-strong border-l-2 pl-3 text-muted">
      <PlainText text={text} />
    </div>
  );
}
