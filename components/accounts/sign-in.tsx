'use client';

import { useSearchParams } from 'next/navigation';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { Form } from '../ui/form';
import { Input } from '../ui/input';
import { Link } from '../ui/link';
import { Notice } from '../ui/states';
import { Entrance, Panel } from './entrance';
import { returnUrl } from './return-path';
import { refusalOf, signOn, startSession } from './session';

type Credentials = Parameters<typeof startSession>[0];

export function PasswordForm({
  enter,
  email,
}: {
  enter(account: Credentials): Promise<unknown>;
  email?: string | null;
}) {
  const { mutate, error, isPending, isSuccess } = useAction(enter, { inlineError: true });
  return (
    <Form names={['email', 'password']} error={error} onSubmit={mutate}>
      <Field label="E-mail address">
        <Input name="email" type="email" autoComplete="username" defaultValue={email ?? ''} required autoFocus />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
      <Button type="submit" variant="primary" busy={isPending || isSuccess}>
        Sign in
      </Button>
      <Link href="/forgot" className="link justify-self-start">
        Forgot your password?
      </Link>
    </Form>
  );
}

export function SignOnButton({ provider, leave }: { provider: string | null; leave(): Promise<void> }) {
  const { mutate, isPending } = useAction(leave);
  if (!provider) return null;
  return (
    <>
      <Button busy={isPending} onClick={() => mutate()}>
        Continue with {provider}
      </Button>
      <p className="flex items-center gap-3 text-faint text-xs before:flex-1 before:border-t after:flex-1 after:border-t">
        or
      </p>
    </>
  );
}

/** Why single sign-on came back empty-handed. */
export function SignOnRefusal() {
  const code = useSearchParams().get('error');
  return code && <Notice>{refusalOf(code)}</Notice>;
}

export function SignIn() {
  return (
    <Entrance>
      {({ signUpOpen, singleSignOn }) => (
        <Panel title="Sign in">
          <SignOnRefusal />
          <SignOnButton provider={singleSignOn} leave={() => signOn(returnUrl(location.href))} />
          <PasswordForm enter={(account) => startSession(account)} />
          {signUpOpen && (
            <p className="text-muted">
              New here?{' '}
              <Link href="/sign-up" className="link">
                Create an account
              </Link>
            </p>
          )}
        </Panel>
      )}
    </Entrance>
  );
}
