import { Plus, X } from 'lucide-react';
import { useId, useState } from 'react';
import { Button, IconButton } from '@/components/ui/button';
import { Input, Select, Textarea } from '@/components/ui/input';
import { jsonText } from './case-form';

interface Row {
  step: string;
  choice?: string;
  value?: unknown;
  port?: string | undefined;
}

interface ScriptRowsProps {
  name: 'approvals' | 'mocks';
  title: string;
  help: string;
  noun: string;
  /** Each choice's label, and an example of its JSON. */
  choices: Record<string, [label: string, example: string]>;
  initial: Row[];
  /** The steps to suggest. */
  steps: string[];
  error: { field: string | undefined; message: string } | null;
}

/** Lines of a script: a step, what happens there, and with which values. */
export function ScriptRows({ name, title, help, noun, choices, initial, steps, error }: ScriptRowsProps) {
  const [rows, setRows] = useState(initial.map((row, key) => ({ ...row, key })));
  const listId = useId();
  const [first = ''] = Object.keys(choices);
  return (
    <fieldset className="grid min-w-0 grid-cols-1 gap-2">
      <legend className="font-semibold">{title}</legend>
      <p className="text-faint text-xs">{help}</p>
      <datalist id={listId}>
        {steps.map((step) => (
          <option key={step} value={step} />
        ))}
      </datalist>
      {rows.map(({ key, step, choice = first, value, port }, index) => (
        <div key={key} className="grid grid-cols-[1fr_8rem_auto] gap-2 rounded-lg border p-2">
          <input type="hidden" name={name} value={key} />
          <input type="hidden" name={`${name}.${key}.port`} value={port ?? ''} />
          <Input
            required
            name={`${name}.${key}.step`}
            aria-label={`Step of ${noun} ${index + 1}`}
            placeholder="Node or tool"
            list={listId}
            defaultValue={step}
            className="font-mono"
          />
          <Select
            name={`${name}.${key}.choice`}
            aria-label={`Outcome of ${noun} ${index + 1}`}
            value={choice}
            onChange={({ target }) =>
              setRows(rows.map((row) => (row.key === key ? { ...row, choice: target.value } : row)))
            }
          >
            {Object.entries(choices).map(([option, [label]]) => (
              <option key={option} value={option}>
                {label}
              </option>
            ))}
          </Select>
          <IconButton
            icon={X}
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => setRows(rows.filter((row) => row.key !== key))}
          />
          <Textarea
            name={`${name}.${key}.value`}
            aria-label={`JSON of ${noun} ${index + 1}`}
            aria-invalid={error?.field === `${name}.${key}.value` || undefined}
            placeholder={choices[choice]?.[1]}
            defaultValue={jsonText(value)}
            className="col-span-3 max-h-40! min-h-8! font-mono"
          />
        </div>
      ))}
      <Button
        size="sm"
        icon={Plus}
        className="justify-self-start"
        onClick={() => setRows([...rows, { step: '', key: (rows.at(-1)?.key ?? -1) + 1 }])}
      >
        Add a {noun}
      </Button>
    </fieldset>
  );
}
