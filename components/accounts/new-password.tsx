import type { ApiError } from '../api/client';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { Input, Switch } from '../ui/input';

export const NEW_PASSWORD = ['password', 'revokeKeys'] as const;

export const newPasswordOf = ({ password, revokeKeys }: Record<(typeof NEW_PASSWORD)[number], string>) => ({
  password,
  revokeKeys: revokeKeys === 'on',
});

export function NewPasswordFields({ error }: { error: ApiError | null }) {
  return (
    <>
      <Field label="New password" help="A long phrase is best." error={fieldError(error, 'password')}>
        <Input name="password" type="password" autoComplete="new-password" required />
      </Field>
      <Field
        inline
        label="Revoke my API keys and invitations"
        help="Programs that use keys which you made will stop. Turn this off only if nobody else can have got in."
      >
        <Switch name="revokeKeys" defaultChecked />
      </Field>
    </>
  );
}
