import { parseJson } from '@/lib/json';
import type { StoredValueView } from '@/lib/services/stored-values/schema';
import { ApiError, api } from '../api/client';
import { useAction } from '../api/queries';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { FormDialog } from '../ui/form-dialog';
import { Input, Textarea } from '../ui/input';

function parse(text: string): unknown {
  const value = parseJson(text);
  if (value !== undefined) return value;
  const message = 'This is not JSON. Put text in double quotes.';
  throw new ApiError(400, { code: 'INVALID_JSON', message, field: 'value' });
}

export function StoredValueEditor({ item, onClose }: { item: StoredValueView | undefined; onClose: () => void }) {
  const save = useAction(
    async ({ key, value }: Record<'key' | 'value', string>) =>
      api.put('/stored-values', { key: item?.key ?? key, value: parse(value) }),
    { refresh: ['/stored-values'], inlineError: true, onSuccess: onClose },
  );
  return (
    <FormDialog
      wide
      title={item ? 'Edit the value' : 'Set a value'}
      names={['key', 'value']}
      action={save}
      submit="Save"
      onClose={onClose}
    >
      <Field
        label="Key"
        help={item ? undefined : 'A value that has this key is replaced.'}
        error={fieldError(save.error, 'key')}
      >
        <Input
          name="key"
          required
          readOnly={!!item}
          defaultValue={item?.key}
          autoComplete="off"
          className="font-mono"
        />
      </Field>
      <Field label="Value" help='JSON, such as 42, "text" or {"done": true}.' error={fieldError(save.error, 'value')}>
        <Textarea
          name="value"
          required
          defaultValue={item && JSON.stringify(item.value, null, 2)}
          className="font-mono"
        />
      </Field>
    </FormDialog>
  );
}
