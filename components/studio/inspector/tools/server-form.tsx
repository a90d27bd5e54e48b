import { RotateCw } from 'lucide-react';
import { useState } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Field as Labelled } from '@/components/ui/field';
import { Switch } from '@/components/ui/input';
import { Notice } from '@/components/ui/states';
import { Segmented } from '@/components/ui/tabs';
import { mcp } from '@/lib/nodes/connect/mcp/definition';
import type { ServerTool } from '@/lib/services/lookups/schema';
import { argumentsOf, useServerTools } from '../editors/arguments';
import { Parts } from '../editors/parts';
import { listOf, withParts } from '../editors/props';
import { Conduct, type ToolProps } from './conduct';
import { partsNamed } from './kinds';

const WAYS = [
  { value: 'url', label: 'At a URL' },
  { value: 'command', label: 'By a command' },
] as const;

const PARTS = {
  url: partsNamed(mcp.fields, 'url', 'bearer'),
  command: partsNamed(mcp.fields, 'command', 'args', 'env'),
};

function Offered({ tool, onChange, listed }: ToolProps & { listed: ServerTool[] | undefined }) {
  const only = tool.only === undefined ? undefined : listOf(tool.only).map(String);
  const names = [...new Set([...(listed ?? []).map(({ name }) => name), ...(only ?? [])])];
  const offer = (next: string[] | undefined) => onChange(withParts(tool, { only: next }));
  const tick = (name: string, on: boolean) =>
    offer(names.filter((own) => (own === name ? on : (only?.includes(own) ?? true))));
  return (
    <>
      <Labelled
        inline
        label="Offer all its tools"
        help={only ? 'Only those ticked below.' : 'Also those that it gains later.'}
      >
        <Switch checked={!only} onCheckedChange={(all) => offer(all ? undefined : names)} />
      </Labelled>
      <ul aria-label="The server's tools" className="max-h-64 divide-y overflow-y-auto rounded-md border empty:hidden">
        {names.map((name) => {
          const found = listed?.find((own) => own.name === name);
          return (
            <li key={name}>
              <label className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-2 px-2 py-1.5 hover:bg-hover">
                <input
                  type="checkbox"
                  aria-label={name}
                  className="size-3.5 accent-accent"
                  checked={only?.includes(name) ?? true}
                  onChange={({ target }) => tick(name, target.checked)}
                />
                <code className="truncate">{name}</code>
                {found && (
                  <Badge tone={found.readOnly ? 'neutral' : 'warning'}>{found.readOnly ? 'Reads' : 'Writes'}</Badge>
                )}
                {listed && !found && <Badge tone="danger">Gone</Badge>}
                <span className="col-span-2 col-start-2 line-clamp-2 text-faint">{found?.description}</span>
              </label>
            </li>
          );
        })}
      </ul>
    </>
  );
}

export function ServerForm({ tool, onChange }: ToolProps) {
  const [chosen, setChosen] = useState<keyof typeof PARTS>('url');
  const way = tool.command ? 'command' : tool.url ? 'url' : chosen;
  const { data, error, isFetching, refetch } = useServerTools(tool);
  function reach(next: typeof way): void {
    setChosen(next);
    const others = PARTS[next === 'url' ? 'command' : 'url'];
    onChange(withParts(tool, Object.fromEntries(others.map(({ name }) => [name, undefined]))));
  }
  const offered = data?.filter(({ name }) => tool.only === undefined || listOf(tool.only).includes(name)) ?? [];
  return (
    <>
      <div>
        <Segmented label="How to reach it" value={way} options={WAYS} onChange={reach} />
      </div>
      <Parts
        fields={PARTS[way]}
        value={tool}
        onChange={(next) => {
          setChosen(way);
          onChange(next);
        }}
      />
      <Button
        size="sm"
        icon={RotateCw}
        busy={isFetching}
        disabled={!tool[way]}
        className="justify-self-start"
        onClick={() => refetch()}
      >
        List its tools
      </Button>
      {error && <Notice>{error.message}</Notice>}
      {data?.length === 0 && <p className="text-muted">The server has no tools.</p>}
      <Offered tool={tool} onChange={onChange} listed={data} />
      <Conduct
        tool={tool}
        onChange={onChange}
        args={Object.assign({}, ...offered.map(({ inputSchema }) => argumentsOf(inputSchema)))}
        timeLimit={partsNamed(mcp.fields, 'timeoutSeconds')}
      />
    </>
  );
}
