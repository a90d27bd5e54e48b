import type { ComponentProps, ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { useDraft } from './use-draft';

interface CheckedInputProps
  extends Pick<ComponentProps<'input'>, 'placeholder' | 'className' | 'inputMode' | 'maxLength'> {
  label: string;
  help?: ReactNode;
  value: string;
  /** Why the file cannot hold this text, if it cannot. */
  fault(text: string): string | undefined;
  onChange(text: string): void;
  /** Waits for Enter or for the cursor to leave, for a change that is more than a keystroke should cause. */
  onLeave?: boolean;
}

/** A field for a part of the file that must be valid to be saved at all. A faulty text stays in the field. */
export function CheckedInput({ label, help, value, fault, onChange, onLeave, ...input }: CheckedInputProps) {
  const [text, hold] = useDraft(value, () => value);
  const error = text === value ? undefined : fault(text);
  const commit = () => onLeave && text !== value && !error && onChange(text);
  return (
    <Field label={label} help={help} error={error}>
      <Input
        {...input}
        value={text}
        spellCheck={false}
        autoComplete="off"
        onChange={({ target: { value: typed } }) => {
          const applies = !onLeave && !fault(typed);
          hold(typed, applies ? typed : value);
          if (applies) onChange(typed);
        }}
        onBlur={commit}
        onKeyDown={({ key }) => key === 'Enter' && commit()}
      />
    </Field>
  );
}

interface CheckedNumberProps extends Pick<CheckedInputProps, 'label' | 'help' | 'placeholder'> {
  value: number | undefined;
  accepts(value: number | undefined): boolean;
  wanted: string;
  onChange(value: number | undefined): void;
}

const toNumber = (text: string) => (text.trim() === '' ? undefined : Number(text));

export function CheckedNumber({ value, accepts, wanted, onChange, ...field }: CheckedNumberProps) {
  const [text, hold] = useDraft(value, () => `${value ?? ''}`);
  return (
    <CheckedInput
      {...field}
      inputMode="decimal"
      value={text}
      fault={(typed) => (accepts(toNumber(typed)) ? undefined : wanted)}
      onChange={(typed) => {
        hold(typed, toNumber(typed));
        onChange(toNumber(typed));
      }}
    />
  );
}
