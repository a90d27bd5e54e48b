import clsx from 'clsx';
import { ArrowUp, Plus, X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { flushSync } from 'react-dom';
import { Button, IconButton } from '@/components/ui/button';
import { Input } from '@/components/ui/input';
import type { JsonObject } from '@/lib/json';
import { useDraft } from '../use-draft';
import { CONTROLS } from './props';

/** A row's parts are its direct children, so a part that holds more rows can take a whole line beneath the rest. */
export const ROW = 'flex flex-wrap items-start gap-x-1 gap-y-1.5';

interface ItemsProps<Item> {
  label: string;
  items: Item[];
  blank: Item;
  /** Their order matters, so each can be moved. */
  ordered?: boolean;
  /** Each takes several lines, so a rule keeps them apart. */
  tall?: boolean;
  /** Other ways to add one. */
  actions?: ReactNode;
  onChange(items: Item[]): void;
  children(item: Item, change: (item: Item) => void, label: string): ReactNode;
}

/** A list that can be added to and taken from. A new item gets the cursor. */
export function Items<Item>({ label, items, blank, ordered, tall, actions, onChange, children }: ItemsProps<Item>) {
  const list = useRef<HTMLUListElement>(null);
  function add(): void {
    flushSync(() => onChange([...items, blank]));
    list.current?.lastElementChild?.querySelector<HTMLElement>(CONTROLS)?.focus();
  }
  return (
    <div className="grid min-w-0 flex-1 grid-cols-1 gap-1.5">
      <ul ref={list} aria-label={label} className={clsx('grid grid-cols-1 empty:hidden', tall ? 'gap-2.5' : 'gap-1.5')}>
        {items.map((item, index) => (
          <li key={index} className={clsx(ROW, tall && 'not-first:border-t not-first:pt-2.5')}>
            {children(item, (changed) => onChange(items.with(index, changed)), `${label} ${index + 1}`)}
            {ordered && items.length > 1 && (
              <IconButton
                size="sm"
                className="mt-1 disabled:invisible"
                icon={ArrowUp}
                label={`Move ${label} ${index + 1} up`}
                disabled={index === 0}
                onClick={() => onChange(items.toSpliced(index, 1).toSpliced(index - 1, 0, item))}
              />
            )}
            <IconButton
              size="sm"
              className="mt-1"
              icon={X}
              label={`Remove ${label} ${index + 1}`}
              onClick={() => onChange(items.toSpliced(index, 1))}
            />
          </li>
        ))}
      </ul>
      <div className="flex flex-wrap gap-1.5">
        <Button size="sm" icon={Plus} aria-label={`Add to ${label}`} onClick={add}>
          Add
        </Button>
        {actions}
      </div>
    </div>
  );
}

interface EntriesProps {
  label: string;
  value: JsonObject | undefined;
  onChange(value: JsonObject | undefined): void;
  /** Gives nothing, rather than `{}`, when no entry is left. */
  optional?: boolean;
  /** Entries that are likely to be wanted, each with its first value. */
  suggested?: JsonObject;
  children(value: unknown, change: (value: unknown) => void, label: string): ReactNode;
}

/** Names, each with a value. A row reaches the file once it has a name that no row above it has. */
export function Entries({ label, value, onChange, optional, suggested = {}, children }: EntriesProps) {
  const [rows, hold] = useDraft(value, () => Object.entries(value ?? {}));
  function change(changed: [string, unknown][]): void {
    const named = changed.filter(([name], index) => name && changed.findIndex(([other]) => other === name) === index);
    const next = optional && named.length === 0 ? undefined : Object.fromEntries(named);
    hold(changed, next);
    onChange(next);
  }
  const offers = Object.entries(suggested)
    .filter(([name]) => !rows.some(([taken]) => taken === name))
    .map((row) => (
      <Button
        key={row[0]}
        size="sm"
        variant="ghost"
        icon={Plus}
        aria-label={`Add ${row[0]} to ${label}`}
        className="font-mono"
        onClick={() => change([...rows, row])}
      >
        {row[0]}
      </Button>
    ));
  return (
    <Items<[string, unknown]> label={label} items={rows} blank={['', '']} actions={offers} onChange={change}>
      {(row, changeRow, rowLabel) => {
        const [name, member] = row;
        const isRepeat = name !== '' && rows.find(([other]) => other === name) !== row;
        const fault = isRepeat
          ? 'This name is used above, so the row is left out.'
          : !name && member
            ? 'Give it a name, or it is left out.'
            : '';
        return (
          <>
            <Input
              id={undefined}
              aria-label={`${rowLabel} name`}
              aria-invalid={fault !== ''}
              placeholder="Name"
              spellCheck={false}
              className="mr-0.5 w-[30%]! font-mono text-xs!"
              value={name}
              onChange={({ target }) => changeRow([target.value, member])}
            />
            {children(member, (changed) => changeRow([name, changed]), `${rowLabel} value`)}
            {fault && <p className="order-last w-full text-danger text-xs">{fault}</p>}
          </>
        );
      }}
    </Items>
  );
}
