import { Switch } from '@/components/ui/input';
import type { Field } from '@/lib/graph/fields';
import { isObject } from '@/lib/json';
import { Entries, Items } from './collections';
import { INSET, Parts } from './parts';
import { type EditorProps, listOf, objectOf, unlessEmpty } from './props';
import { TextEditor } from './simple';
import { JsonRow } from './value';

function Text({ field, value, onChange }: EditorProps) {
  if (typeof value === 'object') return <JsonRow field={field} value={value} onChange={onChange} />;
  return (
    <div className="min-w-0 flex-1">
      <TextEditor field={{ ...field, editor: 'text' }} value={value} onChange={(text) => onChange(text ?? '')} />
    </div>
  );
}

export function ListEditor({ field, value, onChange }: EditorProps) {
  return (
    <Items<unknown>
      label={field.label}
      items={listOf(value ?? field.default)}
      blank=""
      onChange={(items) => onChange(unlessEmpty(items))}
    >
      {(item, change, label) => <Text field={{ ...field, label }} value={item} onChange={change} />}
    </Items>
  );
}

export function PairsEditor({ field, value, onChange }: EditorProps) {
  return (
    <Entries optional label={field.label} value={isObject(value) ? value : undefined} onChange={onChange}>
      {(text, change, label) => <Text field={{ ...field, label }} value={text} onChange={change} />}
    </Entries>
  );
}

/** The parts of a literal field are literal too. */
export const partsOf = ({ fields = [], literal }: Field) =>
  fields.map((part) => ({ ...part, literal: literal ? true : part.literal }));

export function GroupEditor({ field, value, onChange }: EditorProps) {
  const { initial, label } = field;
  return (
    <>
      {initial && <Switch checked={value !== undefined} onCheckedChange={(on) => onChange(on ? initial : undefined)} />}
      {(!initial || value !== undefined) && (
        <fieldset aria-label={`${label} settings`} className={`${INSET} order-last col-span-full`}>
          <Parts
            fields={partsOf(field)}
            value={objectOf(value)}
            onChange={(next) => onChange(initial ? next : unlessEmpty(next))}
          />
        </fieldset>
      )}
    </>
  );
}
