import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { useMemo, useState } from 'react';
import { isFileReference } from '../api/files';
import { formatCount } from '../format';
import { FileLink, LongText, ShowMore } from './value-parts';

const PAGE = 50;

function isBranch(value: unknown): value is object {
  if (typeof value !== 'object' || value === null || isFileReference(value)) return false;
  if (Array.isArray(value)) return value.length > 0;
  for (const _ in value) return true;
  return false;
}

function glimpse(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 80));
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? '[…]' : '{…}';
}

function summarise(value: object): string {
  if (Array.isArray(value)) return formatCount(value.length, 'item');
  const names = Object.keys(value);
  const first = names.slice(0, 4).map((name) => `${name.slice(0, 40)}: ${glimpse(Reflect.get(value, name))}`);
  return `{ ${first.join(', ')}${names.length > first.length ? ', …' : ''} }`;
}

function Leaf({ value, first }: { value: unknown; first: number }) {
  if (isFileReference(value)) return <FileLink file={value} />;
  if (typeof value === 'string' && value) return <LongText text={value} first={first} />;
  const style = typeof value === 'number' || typeof value === 'boolean' ? 'text-info' : 'text-faint';
  return <span className={clsx('font-mono text-xs leading-5', style)}>{JSON.stringify(value ?? null)}</span>;
}

function Key({ name }: { name: string }) {
  return (
    <span className="max-w-48 shrink-0 truncate font-mono text-muted text-xs leading-5" title={name}>
      {name}:
    </span>
  );
}

export function Fold({ name, value, opened = false }: { name?: string; value: unknown; opened?: boolean }) {
  const [open, setOpen] = useState(opened);
  if (!isBranch(value)) {
    return (
      <div className={clsx('flex gap-2 py-0.5', name !== undefined && 'pl-4')}>
        {name !== undefined && <Key name={name} />}
        <Leaf value={value} first={400} />
      </div>
    );
  }
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-6 max-w-full items-center gap-2 rounded"
      >
        <ChevronRight aria-hidden className={clsx('-mr-1 size-3 shrink-0 text-faint', open && 'rotate-90')} />
        {name !== undefined && <Key name={name} />}
        {(!open || name === undefined || Array.isArray(value)) && (
          <span className="truncate text-faint text-xs">{summarise(value)}</span>
        )}
      </button>
      {open && (
        <div className="ml-1.5 border-l pl-1.5">
          <Members value={value} />
        </div>
      )}
    </div>
  );
}

function Members({ value, unfold }: { value: object; unfold?: boolean }) {
  const [shown, setShown] = useState(PAGE);
  const keys = useMemo(() => (Array.isArray(value) ? undefined : Object.keys(value)), [value]);
  const count = Array.isArray(value) ? value.length : (keys?.length ?? 0);
  const names = Array.from({ length: Math.min(count, shown) }, (_, index) => keys?.[index] ?? `${index}`);
  return (
    <>
      {names.map((name) => (
        <Fold key={name} name={name} value={Reflect.get(value, name)} opened={unfold && count <= 8} />
      ))}
      <ShowMore left={count - shown} noun={keys ? 'field' : 'item'} onClick={() => setShown(shown + 4 * PAGE)} />
    </>
  );
}

export function ValueTree({ value }: { value: unknown }) {
  return isBranch(value) ? <Members value={value} unfold /> : <Leaf value={value} first={4000} />;
}
