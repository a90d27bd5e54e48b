'use client';

import type { MailView } from '@/lib/services/operator/schema';
import { CurrentPassword } from '../accounts/current-password';
import { useMe } from '../accounts/use-me';
import { api } from '../api/client';
import { useAction, useApi } from '../api/queries';
import { formatCount } from '../format';
import { Button } from '../ui/button';
import { confirm } from '../ui/confirm';
import { Field } from '../ui/field';
import { Form, fieldError } from '../ui/form';
import { FormSection } from '../ui/form-section';
import { Input, Select } from '../ui/input';
import { ErrorState, Notice, Skeleton } from '../ui/states';
import { Time } from '../ui/time';
import { toast } from '../ui/toast';
import { optionsOf } from './offer-form';

const PATH = '/console/mail';
const NAMES = ['host', 'port', 'security', 'user', 'password', 'from', 'current'] as const;
const SECURITIES = { starttls: 'STARTTLS (port 587)', tls: 'TLS (port 465)', off: 'None' };
const refresh = [PATH, '/instance', '/console/health'];

function Server({ server, fromSettings }: MailView) {
  const save = useAction(
    ({ port, user, password, ...rest }: Record<(typeof NAMES)[number], string>) =>
      api.put(PATH, { ...rest, port: Number(port), user: user || undefined, password: password || undefined }),
    { refresh, inlineError: true, onSuccess: () => toast.success('The mail server is saved.') },
  );
  const remove = useAction(() => api.delete(PATH), { refresh });
  async function askToRemove() {
    const description = 'No invitation, password reset or alert will be mailed.';
    if (await confirm({ title: 'Remove the mail server?', description, action: 'Remove', danger: true }))
      remove.mutate();
  }
  const error = (name: string) => fieldError(save.error, name);
  return (
    <Form names={[...NAMES]} error={save.error} onSubmit={save.mutate}>
      {fromSettings && <Notice tone="warning">MILLRACE_SMTP_URL names this server, so it is changed there.</Notice>}
      <fieldset disabled={fromSettings} className="grid min-w-0 grid-cols-1 gap-4 sm:grid-cols-2">
        <Field label="Host" error={error('host')}>
          <Input name="host" required spellCheck={false} placeholder="smtp.example.com" defaultValue={server?.host} />
        </Field>
        <Field label="Port" error={error('port')}>
          <Input name="port" required type="number" min={1} max={65_535} defaultValue={server?.port ?? 587} />
        </Field>
        <Field label="Encryption">
          <Select name="security" defaultValue={server?.security}>
            {optionsOf(SECURITIES)}
          </Select>
        </Field>
        <Field label="Sender" error={error('from')}>
          <Input name="from" required placeholder="Millrace <flows@example.com>" defaultValue={server?.from} />
        </Field>
        <Field label="User" error={error('user')}>
          <Input name="user" autoComplete="off" spellCheck={false} defaultValue={server?.user} />
        </Field>
        <Field label="Password" error={error('password')}>
          <Input
            name="password"
            type="password"
            autoComplete="new-password"
            placeholder={server?.hasPassword ? 'Stored. Leave empty to keep it' : ''}
          />
        </Field>
      </fieldset>
      {!fromSettings && (
        <CurrentPassword
          error={save.error}
          label="Your Millrace password"
          help="Password resets go through this server, so a change needs it."
        />
      )}
      {!fromSettings && (
        <div className="flex justify-end gap-2">
          {server && (
            <Button variant="ghost" onClick={askToRemove}>
              Remove
            </Button>
          )}
          <Button type="submit" variant="primary" busy={save.isPending}>
            Save
          </Button>
        </div>
      )}
    </Form>
  );
}

function Test({ server, linksLeadTo }: MailView) {
  const own = useMe()?.user?.email;
  const send = useAction((body: { to: string }) => api.post(`${PATH}/test`, body), {
    inlineError: true,
    onSuccess: () => toast.success('The mail server took the message.'),
  });
  return (
    <Form names={['to']} error={send.error} onSubmit={send.mutate}>
      <Field
        label="To"
        help={`Links in mail lead to ${linksLeadTo}. MILLRACE_PUBLIC_URL changes that.`}
        error={fieldError(send.error, 'to')}
      >
        <div className="flex gap-2">
          <Input name="to" type="email" required defaultValue={own} />
          <Button type="submit" disabled={!server} busy={send.isPending}>
            Send a test
          </Button>
        </div>
      </Field>
    </Form>
  );
}

export function Mail() {
  const { data, error, refetch } = useApi<MailView>(PATH, { refetchInterval: 5000 });
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />;
  return (
    <div className="@container -mt-4 max-w-4xl divide-y">
      <FormSection
        title="Mail server"
        about="For invitations, password resets and alerts. Workflows send through servers of their own."
      >
        <Server key={JSON.stringify(data.server)} {...data} />
      </FormSection>
      <FormSection title="Test" about="Sends one message through the saved server.">
        <Test {...data} />
      </FormSection>
      <FormSection title="Outbox" about="A mail is tried for up to a day, and nothing of it is kept once it is sent.">
        <p>{data.waiting > 0 ? `${formatCount(data.waiting, 'mail')} waiting.` : 'Nothing is waiting.'}</p>
        <ul className="card divide-y empty:hidden">
          {data.failures.map(({ id, to, error, retryAt }) => (
            <li key={id} className="wrap-anywhere px-3 py-2">
              <p className="flex flex-wrap justify-between gap-x-4">
                <span className="font-medium">{to}</span>
                <span className="text-muted">
                  {retryAt ? (
                    <>
                      Next try <Time value={retryAt} />
                    </>
                  ) : (
                    'Given up'
                  )}
                </span>
              </p>
              <p className="text-muted text-xs">{error}</p>
            </li>
          ))}
        </ul>
      </FormSection>
    </div>
  );
}
