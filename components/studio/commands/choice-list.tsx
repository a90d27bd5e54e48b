import clsx from 'clsx';
import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { type DragEvent, type ReactNode, useState } from 'react';
import { Kbd } from '@/components/ui/kbd';

export interface Choice {
  key: string;
  group: string;
  label: string;
  /** Is searched too, and counts for less than the label. */
  hint?: string;
  icon: ReactNode;
  shortcut?: string;
  choose(): void;
  onDragStart?(event: DragEvent): void;
}

const MOST_MATCHES = 50;

function search(choices: Choice[], query: string): Choice[] {
  const words = query.split(/\s+/);
  const rank = (choice: Choice) => {
    const label = choice.label.toLowerCase();
    const all = `${label} ${choice.hint} ${choice.group}`.toLowerCase();
    const tests = [
      label === query,
      label.startsWith(query),
      label.includes(query),
      words.every((word) => all.includes(word)),
    ];
    return tests.indexOf(true);
  };
  return choices
    .filter((choice) => rank(choice) >= 0)
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_MATCHES);
}

interface ChoiceListProps {
  label: string;
  choices: Choice[];
  /** Keeps hints for the tooltip, and marks a row only while the list is in use. */
  docked?: boolean;
}

export function ChoiceList({ label, choices, docked }: ChoiceListProps) {
  const [text, setText] = useState('');
  const query = text.trim().toLowerCase();
  const row = (choice: Choice) => (
    <Command.Item
      key={choice.key}
      value={choice.key}
      title={docked ? choice.hint : undefined}
      draggable={choice.onDragStart !== undefined}
      onDragStart={choice.onDragStart}
      onSelect={() => {
        setText('');
        choice.choose();
      }}
      className={clsx(
        'flex h-8 cursor-pointer select-none items-center gap-2 rounded-md px-2',
        docked ? 'hover:bg-hover group-has-[input:focus]:aria-selected:bg-hover' : 'aria-selected:bg-hover',
      )}
    >
      {choice.icon}
      <span className="max-w-full shrink-0 truncate">{choice.label}</span>
      <span className="min-w-0 flex-1 truncate text-faint text-xs">{!docked && choice.hint}</span>
      {choice.shortcut && <Kbd>{choice.shortcut}</Kbd>}
    </Command.Item>
  );
  return (
    <Command
      label={label}
      shouldFilter={false}
      loop
      vimBindings={false}
      className="group flex min-h-0 flex-1 flex-col outline-none"
    >
      <div className="flex h-10 shrink-0 items-center gap-2 border-b px-3.5">
        <Search aria-hidden className="size-3.5 shrink-0 text-faint" />
        <Command.Input
          value={text}
          onValueChange={setText}
          placeholder={`${label}…`}
          className="min-w-0 flex-1 outline-none placeholder:text-faint"
        />
      </div>
      <Command.List className="min-h-0 scroll-py-8 overflow-y-auto p-1.5 outline-none">
        <Command.Empty className="px-2 py-6 text-center text-muted">Nothing matches.</Command.Empty>
        {query
          ? search(choices, query).map(row)
          : [...new Set(choices.map(({ group }) => group))].map((group) => (
              <Command.Group
                key={group}
                heading={<div className="px-2 pt-2 pb-1 font-medium text-faint text-xs">{group}</div>}
              >
                {choices
                  .filter((choice) => choice.group === group)
                  .slice(0, MOST_MATCHES)
                  .map(row)}
              </Command.Group>
            ))}
      </Command.List>
    </Command>
  );
}
