'use client';

import type { SignUp as Account } from '@/lib/services/accounts/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { Form, fieldError } from '../ui/form';
import { Input } from '../ui/input';
import { Link } from '../ui/link';
import { Entrance, Panel } from './entrance';
import { useLinkToken } from './link-token';
import { startSession } from './session';

interface AccountFormProps {
  create: (account: Account) => Promise<unknown>;
  /** The only address that will do. */
  email?: string | null;
  /** Where to go afterwards. */
  to?: string;
}

export function AccountForm({ create, email, to }: AccountFormProps) {
  const { mutate, error, isPending, isSuccess } = useAction(
    (account: Account) => create(account).then(() => startSession(account, to)),
    { inlineError: true },
  );
  return (
    <Form names={['name', 'email', 'password']} error={error} onSubmit={mutate}>
      <Field label="Name" error={fieldError(error, 'name')}>
        <Input name="name" autoComplete="name" required autoFocus />
      </Field>
      <Field label="E-mail address" error={fieldError(error, 'email')}>
        <Input
          name="email"
          type="email"
          autoComplete="username"
          defaultValue={email ?? ''}
          readOnly={Boolean(email)}
          required
        />
      </Field>
      <Field label="Password" help="A long phrase is best." error={fieldError(error, 'password')}>
        <Input name="password" type="password" autoComplete="new-password" required />
      </Field>
      <Button type="submit" variant="primary" busy={isPending || isSuccess}>
        Create account
      </Button>
    </Form>
  );
}

const SIGN_IN = (
  <p className="text-muted">
    Have an account?{' '}
    <Link href="/sign-in" className="link">
      Sign in
    </Link>
  </p>
);

export function SignUp() {
  return (
    <Entrance>
      {({ signUpOpen }) =>
        signUpOpen ? (
          <Panel title="Create an account" description="You get a workspace of your own.">
            <AccountForm create={(account) => api.post('/sign-up', account)} />
            {SIGN_IN}
          </Panel>
        ) : (
          <Panel title="Sign-up is closed" description="Ask an owner or admin of a workspace for an invitation.">
            {SIGN_IN}
          </Panel>
        )
      }
    </Entrance>
  );
}

export function Setup() {
  const token = useLinkToken();
  const form = (
    <Panel
      title="Welcome to Millrace"
      description="Create the first account. It will be the operator of this instance."
    >
      <AccountForm create={(account) => api.post('/setup', { ...account, token })} />
    </Panel>
  );
  return (
    <Entrance beforeSetup={token ? form : undefined}>
      {() => (
        <Panel title="Millrace is already set up" description="The setup link works only once.">
          {SIGN_IN}
        </Panel>
      )}
    </Entrance>
  );
}
