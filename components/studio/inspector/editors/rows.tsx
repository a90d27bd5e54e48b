import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { Field as Labelled } from '@/components/ui/field';
import { type Field, withDefaults } from '@/lib/graph/fields';
import { Items } from './collections';
import { INSET, Parts, type PartsProps } from './parts';
import { changesOf, type EditorProps, listOf, objectOf, unlessEmpty, withParts } from './props';
import { FieldEditor } from './registry';
import { partsOf } from './structured';

/**
 * Two columns share the first line if one is a choice. The advanced ones fold, and the others go beneath. Where none
 * is advanced, more than one beneath would make a long list hard to read, so then they fold.
 */
function layoutOf(columns: Field[]) {
  const shared = columns.slice(0, 2).some(({ editor }) => editor === 'choice') ? 2 : 1;
  const rest = columns.slice(shared);
  const advanced = rest.filter((column) => column.advanced);
  const folded = advanced.length === 0 && rest.length > 1 ? rest : advanced;
  return { leading: columns.slice(0, shared), beneath: rest.filter((column) => !folded.includes(column)), folded };
}

interface UnfoldProps {
  label: string;
  title: string;
  open: boolean;
  /** Something is written in what it hides. */
  marked: boolean;
  onChange(open: boolean): void;
}

function Unfold({ label, title, open, marked, onChange }: UnfoldProps) {
  return (
    <button
      type="button"
      aria-label={`More about ${label}`}
      aria-expanded={open}
      title={title}
      onClick={() => onChange(!open)}
      className={clsx(
        'mt-1 grid size-6 shrink-0 place-items-center rounded-md hover:bg-hover',
        marked ? 'text-accent' : 'text-faint',
      )}
    >
      <ChevronRight aria-hidden className={clsx('size-3.5 transition-transform', open && 'rotate-90')} />
    </button>
  );
}

function Row({ label, fields, value, onChange }: PartsProps & { label: string }) {
  const { leading, beneath, folded } = layoutOf(fields);
  const [open, setOpen] = useState(false);
  const cell = (column: Field) => (
    <Labelled key={column.name} label={column.label} className="min-w-0 flex-1 [&>label]:sr-only">
      <FieldEditor
        field={{ ...column, placeholder: column.placeholder ?? column.label }}
        value={value[column.name]}
        onChange={(next) => onChange(withParts(value, changesOf(column, next)))}
      />
    </Labelled>
  );
  return (
    <fieldset aria-label={label} className="grid min-w-0 flex-1 grid-cols-1 gap-1.5">
      <div className="flex items-start gap-1.5">
        {leading.map((column) => cell({ ...column, literal: column.literal ?? true }))}
        {folded.length > 0 && (
          <Unfold
            label={label}
            title={folded.map((column) => column.label).join(', ')}
            open={open}
            marked={folded.some(({ name }) => name in value)}
            onChange={setOpen}
          />
        )}
      </div>
      {beneath.filter((column) => column.appliesWhen?.(withDefaults(fields, value)) !== false).map(cell)}
      {open && (
        <div className={INSET}>
          <Parts fields={folded.map((column) => ({ ...column, advanced: false }))} value={value} onChange={onChange} />
        </div>
      )}
    </fieldset>
  );
}

export function RowsEditor({ field, value, onChange }: EditorProps) {
  const columns = partsOf(field);
  return (
    <Items<unknown>
      label={field.label}
      items={listOf(value ?? field.default)}
      blank={{}}
      tall={layoutOf(columns).beneath.length > 0}
      onChange={(rows) => onChange(unlessEmpty(rows))}
    >
      {(row, change, label) => <Row label={label} fields={columns} value={objectOf(row)} onChange={change} />}
    </Items>
  );
}
