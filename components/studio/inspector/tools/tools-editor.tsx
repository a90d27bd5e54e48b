import clsx from 'clsx';
import { ChevronRight, CircleAlert, Plus, X } from 'lucide-react';
import { type ComponentType, useRef, useState } from 'react';
import { Button, IconButton } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';
import { Notice } from '@/components/ui/states';
import type { Problem } from '@/lib/graph/problems';
import { asText, type JsonObject } from '@/lib/json';
import { mcpNodeIds } from '@/lib/nodes/ai/ai-agent/tool-config';
import { catalogue } from '@/lib/nodes/catalogue';
import { useWorkflows } from '../../state/use-resources';
import { after, CONTROLS, type EditorProps, listOf, objectOf, unlessEmpty } from '../editors/props';
import { JsonEditor } from '../editors/value';
import type { ToolProps } from './conduct';
import { FunctionForm, NodeForm, WorkflowForm } from './forms';
import { isKind, KINDS, type KindName, newTool } from './kinds';
import { ServerForm } from './server-form';

const FORMS: Record<KindName, ComponentType<ToolProps>> = {
  function: FunctionForm,
  node: NodeForm,
  workflow: WorkflowForm,
  mcp: ServerForm,
};

/** The checks name a tool by its place in the list, or by the id of a node inside it. */
function saidOf(label: string, tool: JsonObject, index: number, { message }: Problem): string | undefined {
  const ids = tool.type === 'mcp' ? Object.values(mcpNodeIds(index)) : [asText(tool.name)];
  return [`${label}, entry ${index + 1}`, ...ids].map((place) => after(place, message)).find(Boolean);
}

function useTitle({ type, name, workflow, url, command, nodeType }: JsonObject) {
  const stored = useWorkflows()?.find(({ id }) => id === workflow)?.name;
  const kind = isKind(type) ? KINDS[type].title : 'Unknown kind';
  const host = /\/\/(?:[^/@]*@)?([^/?#]+)/.exec(asText(url))?.[1];
  const own = name ?? stored ?? host ?? command;
  return own ? { title: asText(own), kind: catalogue.get(asText(nodeType))?.title ?? kind } : { title: kind };
}

interface CardProps extends ToolProps {
  problems: Pick<Problem, 'message' | 'blocking'>[];
  open: boolean;
  onToggle(): void;
  onRemove(): void;
}

function Card({ tool, onChange, problems, open, onToggle, onRemove }: CardProps) {
  const { title, kind } = useTitle(tool);
  const type = isKind(tool.type) ? tool.type : undefined;
  const [Icon, Form] = type ? [KINDS[type].icon, FORMS[type]] : [CircleAlert];
  return (
    <li aria-label={title} className="card">
      <div className="flex items-center pr-1.5">
        <button
          type="button"
          aria-expanded={open}
          onClick={onToggle}
          className="flex h-10 min-w-0 flex-1 items-center gap-2 rounded-lg px-2.5 text-left"
        >
          <Icon aria-hidden className="size-4 shrink-0 text-category-ai" />
          <span className="truncate font-medium">{title}</span>
          <span className="flex-1 whitespace-nowrap text-faint text-xs">{kind}</span>
          <ChevronRight
            aria-hidden
            className={clsx('size-3.5 shrink-0 text-faint transition-transform', open && 'rotate-90')}
          />
        </button>
        <IconButton size="sm" icon={X} label={`Remove ${title}`} onClick={onRemove} />
      </div>
      {open && (
        <div data-tool-form className="grid grid-cols-1 gap-3.5 border-t p-2.5 text-xs">
          {Form ? (
            <Form tool={tool} onChange={onChange} />
          ) : (
            <JsonEditor
              field={{ label: title, literal: true }}
              value={tool}
              onChange={(next) => onChange(objectOf(next))}
            />
          )}
        </div>
      )}
      {problems.map(({ message, blocking }) => (
        <p
          key={message}
          className={clsx('wrap-anywhere px-2.5 pb-2 text-xs', blocking ? 'text-danger' : 'text-warning')}
        >
          {message}
        </p>
      ))}
    </li>
  );
}

/** An agent's tools, of all four kinds. One is open at a time. */
export function ToolsEditor({ field, value, onChange, problems = [] }: EditorProps) {
  const tools = listOf(value).map(objectOf);
  const [open, setOpen] = useState<number>();
  const list = useRef<HTMLUListElement>(null);
  const added = useRef(false);
  function add(type: KindName): void {
    onChange([...tools, newTool(type, tools)]);
    setOpen(tools.length);
    added.current = true;
  }
  function remove(index: number): void {
    onChange(unlessEmpty(tools.toSpliced(index, 1)));
    setOpen(undefined);
  }
  function enterNewTool(event: Event): void {
    if (!added.current) return;
    added.current = false;
    event.preventDefault();
    const first = list.current?.querySelector('[data-tool-form]')?.querySelector<HTMLElement>(CONTROLS);
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
  }
  const problemsOf = (tool: JsonObject, index: number) => {
    const said = problems.map((problem) => [saidOf(field.label, tool, index, problem), problem.blocking] as const);
    return [...new Map(said)].flatMap(([message, blocking]) => (message ? { message, blocking } : []));
  };
  const others = problems.filter((problem) => !tools.some((tool, index) => saidOf(field.label, tool, index, problem)));
  const trigger = (
    <Button size="sm" icon={Plus} className="justify-self-start">
      Add a tool
    </Button>
  );
  return (
    <>
      <ul ref={list} aria-label={field.label} className="grid grid-cols-1 gap-1.5 empty:hidden">
        {tools.map((tool, index) => (
          <Card
            key={index}
            tool={tool}
            problems={problemsOf(tool, index)}
            open={open === index}
            onToggle={() => setOpen(open === index ? undefined : index)}
            onChange={(changed) => onChange(tools.with(index, changed))}
            onRemove={() => remove(index)}
          />
        ))}
      </ul>
      {others.map(({ message, blocking }) => (
        <Notice key={message} tone={blocking ? 'danger' : 'warning'}>
          <p className="text-xs leading-5">{message}</p>
        </Notice>
      ))}
      <Menu align="start" trigger={trigger} onCloseAutoFocus={enterNewTool}>
        {Object.keys(KINDS)
          .filter(isKind)
          .map((type) => (
            <MenuItem key={type} icon={KINDS[type].icon} onSelect={() => add(type)}>
              {KINDS[type].title} <span className="ml-1.5 text-faint text-xs">{KINDS[type].about}</span>
            </MenuItem>
          ))}
      </Menu>
    </>
  );
}
