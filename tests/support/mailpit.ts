import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Daemon, freePorts } from './daemon';
import { until } from './until';

export interface Received {
  id: string;
  from: string;
  to: string[];
  subject: string;
  text: string;
  html: string;
  /** The addresses in its text. */
  links: string[];
}

interface Options {
  /** The one login that it accepts. Without it, it accepts any, and none. */
  login?: { user: string; password: string };
  /** More of mailpit's own flags. */
  flags?: string[];
}

/** A real SMTP server on loopback, without TLS unless its flags say so. `program` comes from `describeWithProgram('mailpit', …)`. */
export async function startMailpit(program: string, { login, flags = [] }: Options = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-mailpit-'));
  const [port, apiPort] = (await freePorts(2)) as [number, number];
  const logins = join(folder, 'logins');
  if (login) writeFileSync(logins, `${login.user}:${login.password}\n`);
  const daemon = new Daemon({
    program,
    args: [
      ...['--smtp', `127.0.0.1:${port}`, '--listen', `127.0.0.1:${apiPort}`, '--database', join(folder, 'mail.db')],
      ...['--disable-version-check', '--smtp-disable-rdns'],
      ...(flags.includes('--smtp-tls-cert') ? [] : ['--smtp-auth-allow-insecure']),
      ...(login ? ['--smtp-auth-file', logins] : ['--smtp-auth-accept-any']),
      ...flags,
    ],
    env: {},
    log: join(folder, 'log'),
    ready: /accessible via/,
  });
  const api = `http://127.0.0.1:${apiPort}/api/v1`;
  const get = async (path: string) => (await fetch(api + path)).json();

  async function start(): Promise<void> {
    await daemon.start();
    await until(() => get('/messages').catch(() => undefined), 'mailpit to answer');
  }

  async function read({ ID }: { ID: string }): Promise<Received> {
    const { From, To, Subject, Text, HTML } = await get(`/message/${ID}`);
    const to = To.map(({ Address }: { Address: string }) => Address);
    const links = Text.match(/https?:\/\/\S+/g) ?? [];
    return { id: ID, from: From.Address, to, subject: Subject, text: Text, html: HTML, links };
  }

  /** Newest first. */
  const messages = async (): Promise<Received[]> => Promise.all((await get('/messages?limit=500')).messages.map(read));

  await start();
  const userinfo = login ? `${encodeURIComponent(login.user)}:${encodeURIComponent(login.password)}@` : '';
  return {
    host: '127.0.0.1',
    port,
    /** Its own REST API. */
    api,
    /** The settings that make it an installation's mail server. */
    env: {
      MILLRACE_SMTP_URL: `smtp://${userinfo}127.0.0.1:${port}?tls=off`,
      MILLRACE_MAIL_FROM: 'Millrace <millrace@example.com>',
    },
    messages,
    /** Waits for a mail to this address, and gives the newest. */
    mailTo: (address: string, subject = /(?:)/) =>
      until(
        async () => (await messages()).find((mail) => mail.to.includes(address) && subject.test(mail.subject)),
        `a mail to ${address}`,
      ),
    clear: () => fetch(`${api}/messages`, { method: 'DELETE' }),
    /** Refuses connections until `resume`, and keeps its mail. */
    pause: () => daemon.stop(),
    resume: start,
    async stop() {
      await daemon.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type Mailpit = Awaited<ReturnType<typeof startMailpit>>;
