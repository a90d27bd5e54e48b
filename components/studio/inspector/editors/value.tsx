import { Braces, Brackets, CircleOff, Hash, ToggleLeft, Type } from 'lucide-react';
import { Input, Switch, Textarea } from '@/components/ui/input';
import { Menu, MenuChoice } from '@/components/ui/menu';
import { Segmented } from '@/components/ui/tabs';
import type { Field } from '@/lib/graph/fields';
import { asText, isObject, type JsonObject } from '@/lib/json';
import { TemplateInput } from '../../templates/template-input';
import { useDraft } from '../use-draft';
import { useArguments } from './arguments';
import { Entries, Items, ROW } from './collections';
import { BESIDE_LABEL, type EditorProps, placeholderOf } from './props';

const KINDS = [
  { value: 'text', label: 'Text or expression', icon: Type, blank: '' },
  { value: 'number', label: 'Number', icon: Hash, blank: 0 },
  { value: 'boolean', label: 'True or false', icon: ToggleLeft, blank: true },
  { value: 'object', label: 'Fields', icon: Braces, blank: {} },
  { value: 'list', label: 'List', icon: Brackets, blank: [] },
  { value: 'null', label: 'Null', icon: CircleOff, blank: null },
] as const;

type Kind = (typeof KINDS)[number]['value'];

function kindOf(value: unknown): Kind {
  if (value === null) return 'null';
  if (typeof value === 'object') return Array.isArray(value) ? 'list' : 'object';
  if (typeof value === 'number') return 'number';
  return typeof value === 'boolean' ? 'boolean' : 'text';
}

/** Keeps what it can: anything becomes its JSON text, and JSON text becomes what it spells. */
function convert(value: unknown, kind: Kind): unknown {
  if (kindOf(value) === kind) return value;
  if (kind === 'text')
    return typeof value === 'object' && Object.keys(value ?? {}).length === 0 ? '' : JSON.stringify(value, null, 2);
  try {
    const parsed: unknown = JSON.parse(asText(value));
    if (kindOf(parsed) === kind) return parsed;
  } catch {}
  return KINDS.find((entry) => entry.value === kind)?.blank;
}

interface JsonProps {
  field: Pick<Field, 'label' | 'secret' | 'placeholder' | 'literal'>;
  value: unknown;
  /** Fields that an object is likely to want. */
  suggested?: JsonObject;
  onChange(value: unknown): void;
}

function JsonNumber({ field, value, onChange }: JsonProps) {
  const [text, hold] = useDraft(value, () => asText(value));
  return (
    <Input
      id={undefined}
      aria-label={field.label}
      aria-invalid={!Number.isFinite(Number(text))}
      inputMode="decimal"
      value={text}
      onChange={({ target }) => {
        const number = Number.isFinite(Number(target.value)) ? Number(target.value) : value;
        hold(target.value, number);
        onChange(number);
      }}
    />
  );
}

function JsonControl({ field, value, suggested, onChange }: JsonProps) {
  const { label } = field;
  const member = (item: unknown, change: JsonProps['onChange'], own: string) => (
    <JsonRow field={{ ...field, label: own, placeholder: undefined }} value={item} onChange={change} />
  );
  if (Array.isArray(value))
    return (
      <Items<unknown> label={label} items={value} blank="" onChange={onChange}>
        {member}
      </Items>
    );
  if (isObject(value))
    return (
      <Entries label={label} value={value} suggested={suggested} onChange={onChange}>
        {member}
      </Entries>
    );
  if (typeof value === 'number') return <JsonNumber field={field} value={value} onChange={onChange} />;
  if (value === null || typeof value === 'boolean') {
    return (
      <div className="flex h-8 items-center gap-2 font-mono text-muted text-xs">
        {value !== null && <Switch id={undefined} aria-label={label} checked={value} onCheckedChange={onChange} />}
        {`${value}`}
      </div>
    );
  }
  const text = asText(value ?? '');
  if (!field.literal) return <TemplateInput field={{ ...field, editor: 'value' }} value={text} onChange={onChange} />;
  return (
    <Textarea
      id={undefined}
      aria-label={label}
      className="min-h-8! resize-none py-1.25!"
      value={text}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

/** Any JSON value, as the parts of a row. */
export function JsonRow(props: JsonProps) {
  const { field, value, onChange } = props;
  const kind = kindOf(value);
  const { icon: Icon, label } = KINDS.find((entry) => entry.value === kind) ?? KINDS[0];
  const isNested = kind === 'object' || kind === 'list';
  const trigger = (
    <button
      type="button"
      aria-label={`Kind of ${field.label}: ${label}`}
      title={label}
      className="mt-1 grid size-6 shrink-0 place-items-center rounded-md text-faint hover:bg-hover hover:text-ink"
    >
      <Icon aria-hidden className="size-3.5" />
    </button>
  );
  return (
    <>
      <div className="min-w-0 flex-1">
        {isNested ? <p className="truncate px-1 text-faint text-xs leading-8">{label}</p> : <JsonControl {...props} />}
      </div>
      <Menu trigger={trigger}>
        <MenuChoice label="Kind" value={kind} options={KINDS} onChange={(next) => onChange(convert(value, next))} />
      </Menu>
      {isNested && (
        <div className="order-last w-full border-line-strong border-l pl-2.5">
          <JsonControl {...props} />
        </div>
      )}
    </>
  );
}

export function JsonEditor(props: JsonProps) {
  return (
    <div className={ROW}>
      <JsonRow {...props} />
    </div>
  );
}

/** Names, each with any value. */
export function NamedValues({ field, value, onChange, suggested }: JsonProps) {
  return (
    <Entries
      optional
      label={field.label}
      value={isObject(value) ? value : undefined}
      suggested={suggested}
      onChange={onChange}
    >
      {(member, change, label) => <JsonRow field={{ ...field, label }} value={member} onChange={change} />}
    </Entries>
  );
}

export function ValueEditor({ field, value, onChange }: EditorProps) {
  const shown = { ...field, placeholder: placeholderOf(field) };
  const [draft, hold] = useDraft(value, () => (value === undefined ? field.initial : value));
  function change(next: unknown): void {
    const isBlank =
      next === '' || (field.initial !== undefined && JSON.stringify(next) === JSON.stringify(field.initial));
    hold(next, isBlank ? undefined : next);
    onChange(isBlank ? undefined : next);
  }
  return <JsonEditor field={shown} value={draft} onChange={change} />;
}

const FORMS = [
  { value: 'object', label: 'Fields' },
  { value: 'text', label: 'Text' },
] as const;

export function ValuesEditor({ field, value, siblings = {}, onChange }: EditorProps) {
  const suggested = useArguments(siblings);
  const usual = typeof field.default === 'string' ? '' : {};
  const [shown, hold] = useDraft<unknown>(value, () => value ?? usual);
  function change(next: unknown): void {
    const isEmpty = next === '' || (isObject(next) && isObject(usual) && Object.keys(next).length === 0);
    hold(next, isEmpty ? undefined : next);
    onChange(isEmpty ? undefined : next);
  }
  const control = { field: { ...field, placeholder: placeholderOf(field) }, value: shown, suggested, onChange: change };
  if (!isObject(shown) && typeof shown !== 'string') return <JsonEditor {...control} />;
  return (
    <>
      <div className={BESIDE_LABEL}>
        <Segmented<Kind>
          label={`Form of ${field.label}`}
          value={kindOf(shown)}
          options={FORMS}
          onChange={(kind) => change(convert(shown, kind))}
        />
      </div>
      <JsonControl {...control} />
    </>
  );
}
