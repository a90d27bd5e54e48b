import { type ReactNode, type SubmitEvent, useMemo, useState } from 'react';
import { Field } from '../ui/field';
import { Textarea } from '../ui/input';

interface JsonFormProps {
  label: string;
  initial: unknown;
  /** What it throws is shown under the field. */
  onSubmit: (value: unknown) => void;
  /** The buttons, one of them of type `submit`. */
  children: ReactNode;
}

export function JsonForm({ label, initial = {}, onSubmit, children }: JsonFormProps) {
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState<string>();
  const text = useMemo(() => typed ?? JSON.stringify(initial, null, 2), [typed, initial]);
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    try {
      onSubmit(JSON.parse(text.trim() || '{}'));
      setError(undefined);
    } catch (refusal) {
      setError(`${refusal instanceof SyntaxError ? 'This is not JSON. ' : ''}${(refusal as Error).message}`);
    }
  }
  return (
    <form onSubmit={submit} className="grid grid-cols-1 gap-3">
      <Field label={label} error={error} className="[&>label]:sr-only">
        <Textarea
          spellCheck={false}
          className="font-mono text-xs!"
          value={text}
          onChange={({ target }) => setTyped(target.value)}
        />
      </Field>
      {children}
    </form>
  );
}
