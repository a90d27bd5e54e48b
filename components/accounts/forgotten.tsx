'use client';

import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { Form, fieldError } from '../ui/form';
import { Input } from '../ui/input';
import { Link } from '../ui/link';
import { Entrance, Panel } from './entrance';
import { useLinkToken } from './link-token';
import { NEW_PASSWORD, NewPasswordFields, newPasswordOf } from './new-password';
import { startSession } from './session';

const BACK = (
  <Link href="/sign-in" className="link justify-self-start">
    Back to sign-in
  </Link>
);

function AskForLink() {
  const { mutate, variables, error, isPending, isSuccess } = useAction(
    (form: { email: string }) => api.post('/password/forgotten', form),
    { inlineError: true },
  );
  if (isSuccess) {
    const description = `If ${variables.email} has an account, a link is on its way. It works for an hour.`;
    return (
      <Panel title="Check your mail" description={<span role="status">{description}</span>}>
        {BACK}
      </Panel>
    );
  }
  return (
    <Panel title="Reset your password" description="You get a link by mail.">
      <Form names={['email']} error={error} onSubmit={mutate}>
        <Field label="E-mail address" error={fieldError(error, 'email')}>
          <Input name="email" type="email" autoComplete="username" required autoFocus />
        </Field>
        <Button type="submit" variant="primary" busy={isPending}>
          Send the link
        </Button>
      </Form>
      {BACK}
    </Panel>
  );
}

const NO_MAIL = (
  <Panel title="Ask the operator" description="This server sends no mail. Its operator can give you a new password.">
    {BACK}
  </Panel>
);

export const Forgotten = () => <Entrance>{({ sendsMail }) => (sendsMail ? <AskForLink /> : NO_MAIL)}</Entrance>;

export function ResetPassword() {
  const token = useLinkToken();
  const { mutate, error, isPending, isSuccess } = useAction(
    async (form: Parameters<typeof newPasswordOf>[0]) => {
      const { email } = await api.post<{ email: string }>('/password/reset', { ...newPasswordOf(form), token });
      await startSession({ email, password: form.password });
    },
    { inlineError: true },
  );
  return (
    <Panel title="Choose a new password" description="It signs you out everywhere else.">
      <Form names={[...NEW_PASSWORD]} error={error} onSubmit={mutate}>
        <NewPasswordFields error={error} />
        <Button type="submit" variant="primary" busy={isPending || isSuccess}>
          Save and sign in
        </Button>
      </Form>
      {error?.code === 'INVALID_LINK' && (
        <Link href="/forgot" className="link justify-self-start">
          Ask for a new link
        </Link>
      )}
    </Panel>
  );
}
