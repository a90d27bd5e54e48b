import clsx from 'clsx';
import { Variable } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from '@/components/ui/button';
import { Field as Labelled } from '@/components/ui/field';
import { isTemplate } from '@/lib/expression';
import { after, type EditorProps } from './props';
import { entryOf, FieldEditor } from './registry';

/** A field's label, control, help and problems. A control with no room for a template can be swapped for a text. */
export function FormField({ field, value, onChange, siblings, problems = [] }: EditorProps) {
  const [askedForText, setAskedForText] = useState(false);
  const { swaps, showsProblems } = entryOf(field);
  const canSwap = swaps && !field.literal;
  const asText = canSwap && (askedForText || (typeof value === 'string' && isTemplate(value)));
  const isInline = (field.editor === 'toggle' || (field.editor === 'group' && field.initial !== undefined)) && !asText;
  const messages = (blocks: boolean) =>
    (showsProblems ? [] : problems)
      .filter(({ blocking }) => blocking === blocks)
      .map(({ message }) => after(field.label, message) ?? message);

  return (
    <div
      data-field={field.name}
      className="relative grid grid-cols-1 gap-1.5 [&:is(:hover,:focus-within)>button]:opacity-100"
    >
      <Labelled label={field.label} help={field.help} error={messages(true).join(' ')} inline={isInline}>
        <FieldEditor
          field={asText ? { ...field, editor: 'text', default: undefined, placeholder: '{{ $json.name }}' } : field}
          value={value}
          siblings={siblings}
          problems={problems}
          onChange={(next) => {
            setAskedForText(Boolean(asText));
            onChange(next);
          }}
        />
      </Labelled>
      {canSwap && (
        <IconButton
          size="sm"
          icon={Variable}
          label={asText ? 'Use a fixed value' : 'Use an expression'}
          onClick={() => {
            if (asText && typeof value === 'string' && isTemplate(value)) onChange(undefined);
            setAskedForText(!asText);
          }}
          className={clsx(
            '-top-0.5 absolute',
            isInline ? 'right-10' : 'right-0',
            asText ? 'text-accent!' : 'pointer-fine:opacity-0',
          )}
        />
      )}
      {messages(false).map((message) => (
        <p key={message} className="text-warning text-xs">
          {message}
        </p>
      ))}
    </div>
  );
}
