'use client';

import { type ReactNode, type SubmitEvent, useState } from 'react';
import { MillraceError } from '@/lib/errors';
import { fieldOf, type JsonObject } from '@/lib/json';
import { Field } from '../ui/field';
import { Input, Select, Switch, Textarea } from '../ui/input';
import { toast } from '../ui/toast';
import { FileInput } from './file-input';
import { type FormField, readInputs, toText } from './typed-text';

const PLACEHOLDERS: Partial<Record<FormField['type'], string>> = {
  any: 'Text, a number or JSON',
  list: '["a", "b"]',
  object: '{"name": "value"}',
};

interface ControlProps {
  field: FormField;
  text: string;
  onChange: (text: string) => void;
  onBusy: (busy: boolean) => void;
}

function Control({ field: { type, options, default: fallback }, text, onChange, onBusy }: ControlProps) {
  // An emptied field means its default, except that text may be empty.
  const placeholder = (type !== 'text' && toText(fallback)) || PLACEHOLDERS[type];
  if (options)
    return (
      <Select value={text} onChange={(event) => onChange(event.target.value)}>
        <option value="">Not set</option>
        {options.map(toText).map(
          (option) =>
            option && (
              <option key={option} value={option}>
                {option}
              </option>
            ),
        )}
      </Select>
    );
  if (type === 'boolean') return <Switch checked={text === 'true'} onCheckedChange={(on) => onChange(`${on}`)} />;
  if (type === 'file') return <FileInput value={text} onChange={onChange} onBusy={onBusy} />;
  if (type === 'number')
    return (
      <Input
        type="number"
        step="any"
        placeholder={placeholder}
        value={text}
        onChange={(event) => onChange(event.target.value)}
      />
    );
  return (
    <Textarea
      value={text}
      onChange={(event) => onChange(event.target.value)}
      placeholder={placeholder}
      className={type === 'list' || type === 'object' ? 'font-mono' : 'min-h-8!'}
    />
  );
}

interface InputFormProps {
  fields: FormField[];
  /** Values to begin with, such as those of the last run. They win over the fields' defaults. */
  initial?: unknown;
  /** Gets values of the declared types, checked by the same rule as on the server. */
  onSubmit: (values: JsonObject) => void;
  onEdit?: () => void;
  /** The buttons, one of them of type `submit`. */
  children: ReactNode;
}

export function InputForm({ fields, initial, onSubmit, onEdit, children }: InputFormProps) {
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const [refusal, setRefusal] = useState<MillraceError>();
  const [uploads, setUploads] = useState(0);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (uploads > 0) return toast.error('A file is still uploading. Try again when it is done.');
    try {
      onSubmit(readInputs(fields, typed, initial));
    } catch (error) {
      if (!(error instanceof MillraceError)) throw error;
      setRefusal(error);
    }
  }

  return (
    <form onSubmit={submit} onInput={() => setRefusal(undefined)} className="grid grid-cols-1 gap-4">
      {fields.map((field) => (
        <Field
          key={field.name}
          inline={field.type === 'boolean'}
          label={
            <>
              {field.name} {field.optional && <span className="font-normal text-faint">(optional)</span>}
            </>
          }
          help={field.description}
          error={refusal?.details?.field === field.name ? refusal.message : undefined}
        >
          <Control
            field={field}
            text={typed.get(field.name) ?? toText(fieldOf(initial, field.name) ?? field.default)}
            onChange={(text) => {
              setTyped((before) => new Map(before).set(field.name, text));
              onEdit?.();
            }}
            onBusy={(busy) => setUploads((count) => count + (busy ? 1 : -1))}
          />
        </Field>
      ))}
      {children}
    </form>
  );
}
