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
  /** Other words for it. One of them, typed whole, counts for more than a part of the label. */
  synonyms?: string;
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
    const all = `${label} ${choice.hint ?? ''} ${choice.synonyms ?? ''} ${choice.group}`.toLowerCase();
    const tests = [
      label === query,
      label.startsWith(query),
      ` ${choice.synonyms} `.includes(` ${query} `),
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
  /** Shows one hint at a time, below the list, and marks a row only while the list is in use. */
  docked?: boolean;
  /** Narrows the list until something is typed: a search always covers every choice. */
  filter?: { group: string | undefined; control: ReactNode };
}

export function ChoiceList({ label, choices, docked, filter }: ChoiceListProps) {
  const [text, setText] = useState('');
  const [marked, setMarked] = useState('');
  const groups = filter?.group ? [filter.group] : [...new Set(choices.map(({ group }) => group))];
  const query = text.trim().toLowerCase();
  const row = (choice: Choice) => (
    <Command.Item
      key={choice.key}
      value={choice.key}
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
      value={marked}
      onValueChange={setMarked}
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
      {!query && filter?.control}
      <Command.List className="min-h-0 flex-1 scroll-py-8 overflow-y-auto p-1.5 outline-none">
        <Command.Empty className="px-2 py-6 text-center text-muted">Nothing matches.</Command.Empty>
        {query
          ? search(choices, query).map(row)
          : groups.map((group) => (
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
      {docked && (
        <p className="hidden h-20 shrink-0 overflow-hidden border-t px-3.5 py-2 text-muted text-xs group-has-[[role=option]:hover]:block group-has-[input:focus]:block">
          {choices.find(({ key }) => key === marked)?.hint}
        </p>
      )}
    </Command>
  );
}
