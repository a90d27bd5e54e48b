import type { RefObject, SyntheticEvent } from 'react';
import { useFieldControl } from '@/components/ui/field';
import type { TextControl } from './use-code-mirror';

interface PlainFieldProps extends TextControl {
  multiline: boolean;
  cursor: RefObject<number | undefined>;
}

/** A text field without highlighting or completion, which looks like the one that has them. */
export function PlainField({ label, value, onChange, placeholder, multiline, cursor }: PlainFieldProps) {
  function track({ currentTarget }: SyntheticEvent<HTMLTextAreaElement>): void {
    cursor.current = currentTarget.selectionStart;
  }
  return (
    <textarea
      {...useFieldControl()}
      aria-label={label}
      rows={1}
      value={value}
      placeholder={placeholder}
      className="field-sizing-content block max-h-[var(--most-height,20rem)] min-h-[var(--least-height,30px)] w-full resize-none py-1.25 leading-5 outline-none placeholder:text-faint"
      onKeyDown={(event) => !multiline && event.key === 'Enter' && event.preventDefault()}
      onChange={(event) => {
        track(event);
        onChange(multiline ? event.target.value : oneLine(event.target.value));
      }}
      onSelect={track}
      onBlur={() => {
        cursor.current = undefined;
      }}
    />
  );
}

export const oneLine = (text: string) => text.replace(/^[\r\n]+|[\r\n]+$/g, '').replace(/[\r\n]+/g, ' ');
