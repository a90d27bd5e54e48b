'use client';

import { Braces } from 'lucide-react';
import type { VariableView } from '@/lib/services/variables/schema';
import { ApiError } from '../api/client';
import { Field } from '../ui/field';
import { Select, Textarea } from '../ui/input';
import { type Kind, NamedValues } from './named-values';

const TYPES: Record<VariableView['type'], string> = { text: 'Text', prompt: 'Prompt', json: 'JSON' };

const textOf = ({ type, value }: VariableView) => (type === 'json' ? JSON.stringify(value, null, 2) : String(value));

const VARIABLES: Kind<VariableView> = {
  noun: 'variable',
  title: 'Variables',
  icon: Braces,
  description: 'Values that all workflows share. A run keeps those it began with.',
  emptyHint: 'Keep a prompt, an address or a threshold here, and change it without publishing again.',
  editVerb: 'Edit',
  preview: (variable) => `${TYPES[variable.type]} · ${textOf(variable).slice(0, 300)}`,
  Fields: ({ item, error }) => (
    <>
      <Field label="Type">
        <Select name="type" defaultValue={item?.type} className="sm:w-40">
          {Object.entries(TYPES).map(([type, label]) => (
            <option key={type} value={type}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Value" help="Everyone in the workspace can read this. Keep secrets in Credentials." error={error}>
        <Textarea name="value" defaultValue={item && textOf(item)} className="min-h-40!" />
      </Field>
    </>
  ),
  toBody({ type, value }) {
    try {
      return { type, value: type === 'json' ? JSON.parse(value) : value };
    } catch (error) {
      throw new ApiError(400, {
        code: 'INVALID_JSON',
        message: `This is not valid JSON. ${(error as Error).message}`,
        field: 'value',
      });
    }
  },
};

export function Variables() {
  return <NamedValues kind={VARIABLES} />;
}
