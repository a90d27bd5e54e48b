import { useQuery } from '@tanstack/react-query';
import { ChevronsUpDown } from 'lucide-react';
import { useState } from 'react';
import { ChoiceList } from '../studio/commands/choice-list';
import { Button, IconButton } from '../ui/button';
import { Input } from '../ui/input';
import { Popover } from '../ui/popover';
import { Notice, Skeleton } from '../ui/states';

export interface Lookup {
  /** Names what is asked, so that an answer is never shown for another question. */
  queryKey: unknown[];
  queryFn(context: { signal: AbortSignal }): Promise<{ name: string; description?: string }[]>;
}

interface LookupInputProps {
  /** What is listed, in the plural. */
  noun: string;
  lookup: Lookup;
  value: string;
  onChange(name: string): void;
}

function Names({ noun, lookup, onChange }: Pick<LookupInputProps, 'noun' | 'lookup' | 'onChange'>) {
  const { data, error, refetch } = useQuery({ ...lookup, retry: false, refetchOnWindowFocus: false, gcTime: 0 });
  if (data?.length) {
    const choices = data.map(({ name, description }) => ({
      key: name,
      group: `Available ${noun}`,
      label: name,
      hint: description ?? '',
      icon: null,
      choose: () => onChange(name),
    }));
    return (
      <div ref={focusSearch} className="flex max-h-72 flex-col">
        <ChoiceList label={`Search ${noun}`} choices={choices} />
      </div>
    );
  }
  return (
    <div className="grid grid-cols-1 gap-2 p-2 text-xs">
      {error && <Notice>{error.message}</Notice>}
      {data && <p className="px-1 py-3 text-center text-muted">There are no {noun} yet.</p>}
      {data || error ? (
        <Button size="sm" onClick={() => refetch()}>
          Look again
        </Button>
      ) : (
        <Skeleton rows={2} />
      )}
    </div>
  );
}

const focusSearch = (list: HTMLElement | null) => list?.querySelector('input')?.focus();

/** A name, typed or picked. The server is asked only when the list is opened, so no key goes to a half-typed address. */
export function LookupInput({ noun, lookup, value, onChange }: LookupInputProps) {
  const [open, setOpen] = useState(false);
  function choose(name: string): void {
    setOpen(false);
    onChange(name);
  }
  return (
    <div className="relative min-w-0 flex-1">
      <Input
        className="pr-8!"
        autoComplete="off"
        spellCheck={false}
        placeholder="Type a name, or browse"
        value={value}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={({ key }) => key === 'ArrowDown' && setOpen(true)}
      />
      <Popover
        label={`Available ${noun}`}
        align="end"
        className="w-80 max-w-[calc(100vw-1rem)]"
        open={open}
        onOpenChange={setOpen}
        trigger={
          <IconButton
            size="sm"
            icon={ChevronsUpDown}
            label={`Browse ${noun}`}
            className="absolute inset-y-0 right-1 my-auto"
          />
        }
      >
        <Names noun={noun} lookup={lookup} onChange={choose} />
      </Popover>
    </div>
  );
}
