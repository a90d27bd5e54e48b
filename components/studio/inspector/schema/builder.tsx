import { useId } from 'react';
import { Input, Select } from '@/components/ui/input';
import { Items } from '../editors/collections';
import { counts, type Member, type Shape, TYPES } from './shape';

interface ShapeProps<Own extends Shape = Shape> {
  label: string;
  shape: Own;
  onChange(shape: Own): void;
}

const NESTED = 'order-last grid w-full grid-cols-1 gap-1.5 border-line-strong border-l pl-2.5';
// These sit inside one field, whose label and error belong to the whole.
const ALONE = { id: undefined, 'aria-invalid': false };

function Tick({
  label,
  of,
  checked,
  onChange,
}: {
  label: string;
  of: string;
  checked: boolean;
  onChange(on: boolean): void;
}) {
  return (
    <label className="flex h-7 shrink-0 items-center gap-1.5 px-1 text-muted text-xs">
      <input
        type="checkbox"
        aria-label={`${of}: ${label}`}
        className="size-3.5 accent-accent"
        checked={checked}
        onChange={({ target }) => onChange(target.checked)}
      />
      {label}
    </label>
  );
}

function TypeChoice<Own extends Shape>({ label, shape, onChange }: ShapeProps<Own>) {
  return (
    <Select
      {...ALONE}
      aria-label={`${label} type`}
      className="flex-1"
      value={shape.type}
      onChange={({ target }) => onChange({ ...shape, type: target.value })}
    >
      {Object.entries(TYPES).map(([type, title]) => (
        <option key={type} value={type}>
          {title}
        </option>
      ))}
    </Select>
  );
}

/** What a type needs beyond its name. */
function Details<Own extends Shape>({ label, shape, onChange }: ShapeProps<Own>) {
  const { type, choices = [], item = { type: 'string' } } = shape;
  const ofItem = { label: `${label} item`, shape: item, onChange: (next: Shape) => onChange({ ...shape, item: next }) };
  return (
    <div className={`${NESTED} empty:hidden`}>
      {type === 'object' && <Members label={`${label} field`} shape={shape} onChange={onChange} />}
      {type === 'array' && (
        <>
          <div className="flex items-center gap-2 text-muted text-xs">
            Each item is <TypeChoice {...ofItem} />
          </div>
          <Details {...ofItem} />
        </>
      )}
      {type === 'choice' && (
        <Items
          label={`${label} choice`}
          items={choices}
          blank=""
          onChange={(next) => onChange({ ...shape, choices: next })}
        >
          {(choice, change, own) => (
            <Input
              {...ALONE}
              aria-label={own}
              className="w-0! flex-1"
              value={choice}
              onChange={({ target }) => change(target.value)}
            />
          )}
        </Items>
      )}
    </div>
  );
}

function MemberRow({ label, shape: member, onChange, isRepeat }: ShapeProps<Member> & { isRepeat: boolean }) {
  const faultId = useId();
  return (
    <>
      <Input
        {...ALONE}
        aria-label={`${label} name`}
        aria-invalid={isRepeat}
        aria-describedby={isRepeat ? faultId : undefined}
        placeholder="Name"
        spellCheck={false}
        className="mr-0.5 w-0! flex-1 font-mono text-xs!"
        value={member.name}
        onChange={({ target }) => onChange({ ...member, name: target.value })}
      />
      <TypeChoice label={label} shape={member} onChange={onChange} />
      <div className="order-last flex w-full items-center gap-1">
        <Input
          {...ALONE}
          aria-label={`${label} description`}
          placeholder="What it is"
          value={member.description ?? ''}
          onChange={({ target }) => onChange({ ...member, description: target.value })}
        />
        <Tick
          label="Required"
          of={label}
          checked={member.required}
          onChange={(required) => onChange({ ...member, required })}
        />
      </div>
      {isRepeat && (
        <p id={faultId} className="order-last w-full text-danger text-xs">
          This name is used above, so the field is left out.
        </p>
      )}
      <Details label={label} shape={member} onChange={onChange} />
    </>
  );
}

/** The fields of an object. */
export function Members<Own extends Shape>({ label, shape, onChange }: ShapeProps<Own>) {
  const { members = [], closed = false } = shape;
  const only = (members.length > 0 || closed) && (
    <Tick label="No other fields" of={label} checked={closed} onChange={(on) => onChange({ ...shape, closed: on })} />
  );
  return (
    <Items<Member>
      tall
      label={label}
      items={members}
      blank={{ name: '', type: 'string', required: true }}
      actions={only}
      onChange={(next) => onChange({ ...shape, members: next })}
    >
      {(member, change, own) => (
        <MemberRow
          label={own}
          shape={member}
          onChange={change}
          isRepeat={member.name !== '' && !counts(member, members)}
        />
      )}
    </Items>
  );
}
