'use client';

import Link from 'next/link';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { Form } from '../ui/form';
import { Input } from '../ui/input';
import { Entrance, Panel } from './entrance';
import { startSession } from './session';

export function SignIn() {
  const { mutate, error, isPending, isSuccess } = useAction(startSession, { inlineError: true });
  return (
    <Entrance>
      {({ signUpOpen }) => (
        <Panel title="Sign in">
          <Form names={['email', 'password']} error={error} onSubmit={mutate}>
            <Field label="E-mail address">
              <Input name="email" type="email" autoComplete="username" required autoFocus />
            </Field>
            <Field label="Password">
              <Input name="password" type="password" autoComplete="current-password" required />
            </Field>
            <Button type="submit" variant="primary" busy={isPending || isSuccess}>
              Sign in
            </Button>
          </Form>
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
