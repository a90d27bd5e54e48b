import clsx from 'clsx';
import { Variable } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from '@/components/ui/button';
import { Field as Labelled } from '@/components/ui/field';
import { isTemplate } from '@/lib/expression';
import { setParameter } from '@/lib/graph/editing/nodes';
import type { Field } from '@/lib/graph/fields';
import type { Problem } from '@/lib/graph/problems';
import { catalogue } from '@/lib/nodes/catalogue';
import { useEdit } from '../state/context';
import { FieldEditor, takesTemplates } from './editors/registry';
import { MoveToVault } from './editors/secret';

interface ParameterProps {
  node: string;
  field: Field;
  value: unknown;
  problems: Problem[];
}

/** One field of a node's config, with its problems. */
export function Parameter({ node, field, value, problems }: ParameterProps) {
  const edit = useEdit();
  const change = (next: unknown) =>
    edit((file) => setParameter(file, node, field.name, next, catalogue), `${node}.${field.name}`);
  const [askedForText, setAskedForText] = useState(false);
  const canSwap = !field.literal && !takesTemplates(field.editor);
  const asText = canSwap && (askedForText || (typeof value === 'string' && isTemplate(value)));
  const isInline = field.editor === 'toggle' && !asText;
  const errors = problems
    .filter(({ blocking }) => blocking)
    .map(({ message }) => message.replace(`${field.label}: `, ''));

  return (
    <div data-field={field.name} className="group/field relative grid grid-cols-1 gap-1.5">
      <Labelled label={field.label} help={field.help} error={errors.join(' ')} inline={isInline}>
        <FieldEditor
          field={asText ? { ...field, editor: 'text', default: undefined, placeholder: '{{ $json.name }}' } : field}
          value={value}
          onChange={(next) => {
            setAskedForText(asText);
            change(next);
          }}
        />
      </Labelled>
      {canSwap && (
        <IconButton
          size="sm"
          icon={Variable}
          label={asText ? 'Use a fixed value' : 'Use an expression'}
          onClick={() => {
            if (asText && typeof value === 'string') change(undefined);
            setAskedForText(!asText);
          }}
          className={clsx(
            '-top-0.5 absolute',
            isInline ? 'right-10' : 'right-0',
            asText ? 'text-accent!' : 'opacity-0 group-focus-within/field:opacity-100 group-hover/field:opacity-100',
          )}
        />
      )}
      {problems
        .filter(({ blocking }) => !blocking)
        .map(({ message }) => (
          <p key={message} className="text-warning text-xs">
            {message}
          </p>
        ))}
      {problems.some(({ code }) => code === 'LITERAL_SECRET') && <MoveToVault node={node} field={field.name} />}
    </div>
  );
}
