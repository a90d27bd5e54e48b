import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { Field as Labelled } from '@/components/ui/field';
import { type Field, withDefaults } from '@/lib/graph/fields';
import { isObject, type JsonObject } from '@/lib/json';
import { Entries, Items } from './collections';
import type { EditorProps } from './props';
import { FieldEditor } from './registry';
import { TextEditor } from './simple';
import { JsonRow } from './value';

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

function withPart(whole: JsonObject, name: string, part: unknown): JsonObject {
  return Object.fromEntries(Object.entries({ ...whole, [name]: part }).filter(([, value]) => value !== undefined));
}

function Text({ field, value, onChange }: EditorProps) {
  if (typeof value === 'object') return <JsonRow field={field} value={value} onChange={onChange} />;
  return (
    <div className="min-w-0 flex-1">
      <TextEditor field={{ ...field, editor: 'text' }} value={value} onChange={(text) => onChange(text ?? '')} />
    </div>
  );
}

export function ListEditor({ field, value, onChange, blank = '' }: EditorProps & { blank?: unknown }) {
  return (
    <Items<unknown>
      label={field.label}
      items={listOf(value)}
      blank={blank}
      onChange={(items) => onChange(items.length > 0 ? items : undefined)}
    >
      {(item, change, label) => <Text field={{ ...field, label }} value={item} onChange={change} />}
    </Items>
  );
}

export const ObjectsEditor = (props: EditorProps) => <ListEditor {...props} blank={{}} />;

export function PairsEditor({ field, value, onChange }: EditorProps) {
  return (
    <Entries optional label={field.label} value={isObject(value) ? value : undefined} onChange={onChange}>
      {(text, change, label) => <Text field={{ ...field, label }} value={text} onChange={change} />}
    </Entries>
  );
}

interface PartsProps {
  fields: Field[];
  value: JsonObject;
  onChange(value: JsonObject): void;
}

function Parts({ fields, value, onChange }: PartsProps) {
  return fields
    .filter((part) => part.appliesWhen?.(withDefaults(fields, value)) !== false)
    .map((part) => (
      <Labelled
        key={part.name}
        label={part.label}
        help={part.help}
        inline={part.editor === 'toggle'}
        className="text-xs"
      >
        <FieldEditor
          field={part}
          value={value[part.name]}
          onChange={(next) => onChange(withPart(value, part.name, next))}
        />
      </Labelled>
    ));
}

export function GroupEditor({ field, value, onChange }: EditorProps) {
  return (
    <fieldset aria-label={field.label} className="grid min-w-0 grid-cols-1 gap-3 rounded-md border bg-sunken p-2.5">
      <Parts
        fields={field.fields ?? []}
        value={objectOf(value)}
        onChange={(next) => onChange(Object.keys(next).length > 0 ? next : undefined)}
      />
    </fieldset>
  );
}

const LEADING_COLUMNS = 2;

/** Its first columns are in one line, and the rest unfold beneath. */
function Row({ label, fields, value, onChange }: PartsProps & { label: string }) {
  const rest = fields.slice(LEADING_COLUMNS);
  const [open, setOpen] = useState(false);
  return (
    <fieldset aria-label={label} className="grid min-w-0 flex-1 grid-cols-1 gap-1.5">
      <div className="flex items-start gap-1.5">
        {fields.slice(0, LEADING_COLUMNS).map((column, index) => (
          <Labelled
            key={column.name}
            label={column.label}
            className={clsx('min-w-0 [&>label]:sr-only', index === 0 ? 'flex-3' : 'flex-2')}
          >
            <FieldEditor
              field={{ placeholder: column.label, ...column, literal: true }}
              value={value[column.name]}
              onChange={(next) => onChange(withPart(value, column.name, next))}
            />
          </Labelled>
        ))}
        {rest.length > 0 && (
          <button
            type="button"
            aria-label={`More about ${label}`}
            aria-expanded={open}
            title={rest.map((column) => column.label).join(', ')}
            onClick={() => setOpen(!open)}
            className={clsx(
              'mt-1 grid size-6 shrink-0 place-items-center rounded-md hover:bg-hover',
              rest.some(({ name }) => name in value) ? 'text-accent' : 'text-faint',
            )}
          >
            <ChevronRight aria-hidden className={clsx('size-3.5 transition-transform', open && 'rotate-90')} />
          </button>
        )}
      </div>
      {open && (
        <div className="grid grid-cols-1 gap-3 rounded-md border bg-sunken p-2.5">
          <Parts fields={rest} value={value} onChange={onChange} />
        </div>
      )}
    </fieldset>
  );
}

export function RowsEditor({ field, value, onChange }: EditorProps) {
  return (
    <Items<unknown>
      label={field.label}
      items={listOf(value)}
      blank={{}}
      onChange={(rows) => onChange(rows.length > 0 ? rows : undefined)}
    >
      {(row, change, label) => (
        <Row label={label} fields={field.fields ?? []} value={objectOf(row)} onChange={change} />
      )}
    </Items>
  );
}
