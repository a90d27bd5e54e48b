import type { ApiError } from '../api/client';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { Input } from '../ui/input';

interface CurrentPasswordProps {
  error: ApiError | null;
  label?: string;
  help?: string;
}

export function CurrentPassword({ error, label = 'Current password', help }: CurrentPasswordProps) {
  return (
    <Field label={label} help={help} error={fieldError(error, 'current')}>
      <Input name="current" type="password" autoComplete="current-password" required />
    </Field>
  );
}
