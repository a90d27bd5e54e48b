'use client';

import { useMemo, useState } from 'react';
import { CopyButton } from '../ui/copy';
import { Segmented } from '../ui/tabs';
import { LongText } from './value-parts';
import { findRows, ValueTable } from './value-table';
import { ValueTree } from './value-tree';

const MODES = [
  { value: 'tree', label: 'Tree' },
  { value: 'table', label: 'Table' },
  { value: 'json', label: 'JSON' },
] as const;

const asJson = (value: unknown) => JSON.stringify(value ?? null, null, 2);

function Json({ value }: { value: unknown }) {
  const text = useMemo(() => asJson(value), [value]);
  return <LongText text={text} first={20_000} className="font-mono text-xs leading-5" />;
}

/** Renders only what is in view or unfolded, so a value of many megabytes costs no more than a small one. */
export function ValueView({ value, label = 'Value' }: { value: unknown; label?: string }) {
  const [chosen, setChosen] = useState<(typeof MODES)[number]['value']>('tree');
  const rows = useMemo(() => findRows(value), [value]);
  const mode = chosen === 'table' && !rows ? 'tree' : chosen;
  return (
    <div className="min-w-0 rounded-lg border bg-surface">
      <div className="flex h-10 items-center gap-1.5 border-b pr-2 pl-3">
        <span className="flex-1 truncate font-medium">{label}</span>
        <Segmented
          label={`Show ${label} as`}
          value={mode}
          onChange={setChosen}
          options={MODES.filter((option) => rows || option.value !== 'table')}
        />
        <CopyButton label={`Copy ${label}`} text={() => (typeof value === 'string' ? value : asJson(value))} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section aria-label={label} tabIndex={0} className="max-h-96 overflow-auto rounded-b-lg">
        {mode === 'table' && rows ? (
          <ValueTable rows={rows} />
        ) : (
          <div className="px-3 py-2">{mode === 'json' ? <Json value={value} /> : <ValueTree value={value} />}</div>
        )}
      </section>
    </div>
  );
}
