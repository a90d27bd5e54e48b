// The nodes that reach other services.
import { createTransport } from 'nodemailer';
import pg from 'pg';
import { startMailpit } from '@/tests/support/mailpit';
import { type Answer, type Case, runOf } from './case';
import { only, orders, prose, times, words } from './inputs';
import type { Stage } from './stage';

async function credential({ api }: Stage, name: string, value: unknown): Promise<string> {
  await api.ok('PUT', `/credentials/${name}`, value);
  return name;
}

function answering({ outside }: Stage, body: unknown): string {
  outside.given.page = { type: 'application/json', body: JSON.stringify(body) };
  return outside.site.url;
}

async function onSheet(stage: Stage, rows: number, config: Answer) {
  const { given, sheets } = stage.outside;
  const all = orders(rows);
  given.book.Orders = [Object.keys(all[0] as object), ...all.map(Object.values)];
  const name = await credential(stage, 'SHEETS', sheets.credential);
  return only('google-sheets', { credential: name, baseUrl: sheets.url, spreadsheet: 'book', ...config });
}

const keeping = (name: string, config: Answer, syncs: number) =>
  runOf(name, 10, 'orders', async (size, { api }) => {
    const [key, input] = [`orders${size}`, { value: orders(size) }];
    const setting = { operation: 'set', key, value: '{{ $json.value }}' };
    await api.runOnce(only('key-value', setting), input);
    return {
      file: only('key-value', { ...setting, ...config }),
      input,
      gives: [({ value }) => value, input.value],
      syncs,
    };
  });

export const connectorCases: Case[] = [
  runOf('http get', 100, 'orders', (size, stage) => ({
    file: only('http', { url: answering(stage, orders(size)) }),
    input: {},
    gives: [({ body }) => body, orders(size)],
    syncs: 1,
  })),
  runOf('http post', 100, 'orders', async (size, stage) => {
    const url = answering(stage, { ok: true });
    const name = await credential(stage, 'SHOP', { type: 'bearer', value: 'a-token-of-the-shop', hosts: [url] });
    await stage.api.ok('PUT', '/variables/SHELF', { type: 'text', value: 'north' });
    const config = { method: 'POST', url: `${url}/\${variable.SHELF}`, credential: name, body: '{{ $json }}' };
    return { file: only('http', config), input: { orders: orders(size) }, gives: [({ body }) => body.ok, true] };
  }),
  runOf('web-search', 10, 'results', (size, stage) => {
    const results = times(size, (n) => ({
      title: words(6, n),
      url: `https://example.com/${n}`,
      content: words(40, n),
    }));
    const file = only('web-search', { baseUrl: answering(stage, { results }) });
    return { file, input: { query: words(5) }, gives: [(output) => output.results[0].title, words(6)], syncs: 1 };
  }),
  runOf('slack', 1, 'paragraphs', async (size, stage) => {
    const { slack } = stage.outside;
    const config = {
      credential: await credential(stage, 'SLACK', slack.credential),
      baseUrl: slack.url,
      channel: 'C1',
    };
    return { file: only('slack', config), input: { text: prose(size) }, gives: [({ channel }) => channel, 'C1'] };
  }),
  runOf('google-sheets read', 200, 'rows', async (size, stage) => ({
    file: await onSheet(stage, size, {}),
    input: {},
    gives: [({ rows }) => rows, orders(size)],
    syncs: 1,
  })),
  runOf('google-sheets update', 200, 'rows', async (size, stage) => ({
    file: await onSheet(stage, size, { operation: 'update', key: 'id', rows: '{{ $json.rows }}' }),
    input: { rows: orders(size / 10).map(({ id }) => ({ id, paid: true })) },
    gives: [({ updated }) => updated, size / 10],
    syncs: 2,
  })),
  runOf('mcp', 5, 'paragraphs', (size, { outside }) => ({
    file: only('mcp', { url: outside.mcp.url, tool: 'echo', arguments: { text: '{{ $json.text }}' } }),
    input: { text: prose(size) },
    gives: [({ text }) => text, prose(size)],
  })),
  keeping('key-value set', {}, 2),
  keeping('key-value get', { operation: 'get' }, 1),
  runOf(
    'sql',
    100,
    'rows',
    async (size, stage) => {
      const client = new pg.Client(stage.programs.postgresql);
      await client.connect();
      stage.afterwards(() => client.end());
      const { host, port, database, user, password } = client;
      const login = {
        type: 'database',
        engine: 'postgresql',
        tls: 'off',
        host,
        port,
        database,
        user,
        password: password || undefined,
      };
      const query = (last: string) =>
        `SELECT n, md5(n::text) AS note, n * 1.5 AS amount FROM generate_series(1, ${last}::int) n`;
      return {
        file: only('sql', { credential: await credential(stage, 'DB', login), query: query('{{ $json.size }}') }),
        input: { size },
        gives: [({ rows }) => rows.map(({ n }: Answer) => n), times(size, (n) => n + 1)],
        bare: () => client.query(query('$1'), [size]),
      };
    },
    'postgresql',
  ),
  runOf(
    'send-email',
    5,
    'paragraphs',
    async (size, stage) => {
      const { host, port, stop } = await startMailpit(stage.programs.mailpit as string);
      stage.afterwards(stop);
      const [from, mail] = ['desk@example.com', { to: 'a@example.com', subject: words(5), text: prose(size) }];
      const account = { type: 'mail', from, smtp: { host, port, tls: 'off' }, user: 'desk', password: 'desk-password' };
      return {
        file: only('send-email', {
          credential: await credential(stage, 'MAIL', account),
          ...mail,
          text: '{{ $json.text }}',
        }),
        input: { text: mail.text },
        gives: [({ accepted }) => accepted, [mail.to]],
        bare: () => createTransport({ host, port }).sendMail({ from, ...mail }),
        syncs: 2,
      };
    },
    'mailpit',
  ),
];
