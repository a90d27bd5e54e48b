import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type Field, withDefaults } from '@/lib/graph/fields';
import type { JsonObject } from '@/lib/json';
import { type SectionProps, useUnfolding } from '../section';
import { FormField } from './form-field';
import { changesOf, withParts } from './props';

/** The look of a form inside a form. */
export const INSET = 'grid min-w-0 grid-cols-1 gap-3 rounded-md border bg-sunken p-2.5 text-xs';

export function MoreOptions({ summary, open: asked, children }: Omit<SectionProps, 'title'>) {
  const [open, setOpen] = useUnfolding(asked);
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-6 min-w-0 items-center gap-1 rounded font-medium text-muted text-xs hover:text-ink"
      >
        <ChevronRight aria-hidden className={clsx('size-3.5 shrink-0 transition-transform', open && 'rotate-90')} />
        <span className="shrink-0">More options</span>
        <span className="ml-1 truncate font-normal text-faint">{summary}</span>
      </button>
      {open && children}
    </>
  );
}

export interface PartsProps {
  fields: Field[];
  value: JsonObject;
  onChange(value: JsonObject): void;
}

/** The form of an object inside a config: a group, a fallback, a tool, or the node that is a tool. */
export function Parts({ fields, value, onChange }: PartsProps) {
  const siblings = { ...value, ...withDefaults(fields, value) };
  const shown = fields.filter((part) => part.appliesWhen?.(siblings) !== false);
  const advanced = shown.filter((part) => part.advanced);
  const written = advanced.filter(({ name }) => name in value).map(({ label }) => label);
  const control = (part: Field) => (
    <FormField
      key={part.name}
      field={part}
      value={value[part.name]}
      siblings={siblings}
      onChange={(next) => onChange(withParts(value, changesOf(part, next)))}
    />
  );
  return (
    <>
      {shown.filter((part) => !part.advanced).map(control)}
      {advanced.length > 0 && <MoreOptions summary={written.join(', ')}>{advanced.map(control)}</MoreOptions>}
    </>
  );
}
