import type { StoredValueView } from '@/lib/services/stored-values/schema';
import { ApiError, api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Field } from '../ui/field';
import { Form, fieldError } from '../ui/form';
import { Input, Textarea } from '../ui/input';

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const message = 'This is not JSON. Put text in double quotes.';
    throw new ApiError(400, { code: 'INVALID_JSON', message, field: 'value' });
  }
}

export function StoredValueEditor({ item, onClose }: { item: StoredValueView | undefined; onClose: () => void }) {
  const { mutate, error, isPending } = useAction(
    async ({ key, value }: Record<'key' | 'value', string>) =>
      api.put('/stored-values', { key: item?.key ?? key, value: parse(value) }),
    { refresh: ['/stored-values'], inlineError: true, onSuccess: onClose },
  );
  return (
    <Dialog open guarded wide onOpenChange={onClose} title={item ? 'Edit the value' : 'Set a value'}>
      <Form names={['key', 'value']} error={error} onSubmit={mutate}>
        <Field
          label="Key"
          help={item ? undefined : 'A value that has this key is replaced.'}
          error={fieldError(error, 'key')}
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
        <Field label="Value" help='JSON, such as 42, "text" or {"done": true}.' error={fieldError(error, 'value')}>
          <Textarea
            name="value"
            required
            defaultValue={item && JSON.stringify(item.value, null, 2)}
            className="font-mono"
          />
        </Field>
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={isPending}>
            Save
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
