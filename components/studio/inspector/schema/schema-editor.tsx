import { useState } from 'react';
import { Segmented } from '@/components/ui/tabs';
import { isObject } from '@/lib/json';
import { Script } from '../editors/code';
import { BESIDE_LABEL, type EditorProps } from '../editors/props';
import { useDraft } from '../use-draft';
import { Members } from './builder';
import { parsed, type Shape, schemaOf, shapeOf } from './shape';

const VIEWS = [
  { value: 'fields', label: 'Fields' },
  { value: 'json', label: 'JSON' },
] as const;

function Builder({ field, value, onChange, shape: saved }: EditorProps & { shape: Shape }) {
  const [shape, hold] = useDraft(value, () => saved);
  function change(next: Shape): void {
    const saysNothing = !next.members?.some(({ name }) => name) && !next.description && !next.closed;
    const schema = saysNothing ? undefined : schemaOf(next);
    hold(next, schema);
    onChange(schema);
  }
  return <Members label={field.label} shape={shape} onChange={change} />;
}

/** Text that is not yet a JSON object goes into the file as it is, for the checks to point at. */
function Json({ field, value, onChange }: EditorProps) {
  const [text, hold] = useDraft(value, () =>
    typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? ''),
  );
  function change(typed: string): void {
    const schema = parsed(typed);
    const next = typed.trim() === '' ? undefined : isObject(schema) ? schema : typed;
    hold(typed, next);
    onChange(next);
  }
  return (
    <Script language="json" label={field.label} placeholder='{ "type": "object" }' value={text} onChange={change} />
  );
}

export function SchemaEditor(props: EditorProps) {
  const shape: Shape | undefined = props.value === undefined ? { type: 'object' } : shapeOf(parsed(props.value));
  const shown = shape?.type === 'object' ? shape : undefined;
  const [view, setView] = useState<'fields' | 'json'>(shown ? 'fields' : 'json');
  return (
    <>
      <div className={BESIDE_LABEL}>
        <Segmented label={`View of ${props.field.label}`} value={view} options={VIEWS} onChange={setView} />
      </div>
      {view === 'fields' && shown ? <Builder {...props} shape={shown} /> : <Json {...props} />}
      {view === 'fields' && !shown && (
        <p role="status" className="text-warning text-xs">
          Fields cannot show all that this schema says, so it stays JSON.
        </p>
      )}
    </>
  );
}
