import clsx from 'clsx';
import { use, useDeferredValue, useMemo, useRef, useState } from 'react';
import { Contained } from '@/components/contained';
import { fetchedOnUse } from '@/components/on-first-use';
import { isTemplate } from '@/lib/expression';
import type { Field } from '@/lib/graph/fields';
import { ProseContext, useTemplates } from './context';
import { PlainField } from './plain-field';
import { glimpse } from './vocabulary';

// CodeMirror is a fifth of the editor's script, and neither the canvas nor plain prose has need of it.
const useCodeField = fetchedOnUse(async () => (await import('./code-field')).CodeField);

const OPENING = /[{$]\{/;

/** Makes CodeMirror look like any other control. */
export const EDITOR_FRAME =
  'control px-0! focus-within:border-accent focus-within:outline-2 focus-within:outline-accent/30 has-aria-invalid:border-danger';

interface TemplateInputProps {
  field: Pick<Field, 'label' | 'editor' | 'secret' | 'rewrite' | 'placeholder'>;
  value: string;
  onChange(text: string): void;
}

function Preview({ field: { editor, rewrite }, text }: { field: TemplateInputProps['field']; text: string }) {
  const { vocabulary } = useTemplates();
  const preview = useMemo(() => vocabulary?.preview(text, { editor, rewrite }), [vocabulary, text, editor, rewrite]);
  if (!preview) return null;
  return (
    <output
      aria-label="Preview"
      aria-live="off"
      title="With the values of the last run"
      className="wrap-anywhere flex gap-1.5 rounded-b-[inherit] border-t bg-sunken px-2.5 py-1 text-muted text-xs"
    >
      <span className="text-faint">=</span>
      <span className={clsx('line-clamp-4 whitespace-pre-wrap', 'error' in preview && 'text-warning')}>
        {'error' in preview ? preview.error : glimpse(preview.value, 400)}
      </span>
    </output>
  );
}

export function TemplateInput({ field, value, onChange }: TemplateInputProps) {
  const bare = field.editor === 'expression';
  const settled = useDeferredValue(value);
  // Typing goes on in such a field while the editor's script arrives.
  const [beganPlain] = useState(use(ProseContext) && !bare && !OPENING.test(value));
  const [hasHeldTemplate, setHeldTemplate] = useState(!beganPlain);
  if (!hasHeldTemplate && OPENING.test(value)) setHeldTemplate(true);
  const { Loaded: CodeField, hasFailed } = useCodeField(hasHeldTemplate);
  const control = {
    label: field.label,
    value,
    onChange,
    placeholder: field.placeholder,
    multiline: ['longText', 'value', 'values'].includes(field.editor),
    cursor: useRef<number>(undefined),
  };
  return (
    <div className={EDITOR_FRAME}>
      <div
        className={clsx(
          'px-2.5 max-sm:py-1',
          bare && 'font-mono text-xs',
          field.editor === 'longText' && '[--least-height:70px]',
        )}
      >
        {hasHeldTemplate && CodeField ? (
          <Contained fallback={<PlainField {...control} />}>
            <CodeField key={field.editor} {...control} bare={bare} secret={field.secret === true} />
          </Contained>
        ) : beganPlain || hasFailed ? (
          <PlainField {...control} />
        ) : (
          <div
            aria-busy
            className="wrap-anywhere min-h-[var(--least-height,30px)] whitespace-pre-wrap py-1.25 leading-5"
          >
            {value}
          </div>
        )}
      </div>
      {(bare ? settled !== '' : isTemplate(settled)) && <Preview field={field} text={settled} />}
    </div>
  );
}
