// Outbound requests and connectors.
import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { LIMITS } from '@/lib/limits';
import { flow, line, node, set } from '@/tests/support/flows';
import { startMailpit } from '@/tests/support/mailpit';
import { onPath } from '@/tests/support/on-path';
import { until } from '@/tests/support/until';
import { type Cases, clipped, heldBy, many, refused, text } from './case';
import type { Rig } from './rig';

const POSTGRESQL = process.env.MILLRACE_TEST_POSTGRES_URL;
const withPostgresql = { needs: () => !POSTGRESQL && 'MILLRACE_TEST_POSTGRES_URL' };
const withMailpit = { needs: () => !onPath('mailpit') && 'mailpit' };

async function database({ api }: Rig): Promise<string> {
  const { hostname: host, port, username: user, password, pathname } = new URL(POSTGRESQL as string);
  const server = { engine: 'postgresql', host, port: Number(port || 5432), user, password, tls: 'off' };
  await api.ok('PUT', '/credentials/DB', { type: 'database', ...server, database: pathname.slice(1) || user });
  return 'DB';
}

async function select(query: string, rig: Rig): Promise<number> {
  return rig.run(line([node('a', 'sql', { credential: await database(rig), query }), set('b', '{{ a.rows.length }}')]));
}

async function sendMail(config: object, rig: Rig): Promise<void> {
  const { host, port, stop } = await startMailpit(onPath('mailpit') as string);
  try {
    await rig.api.ok('PUT', '/credentials/MAIL', {
      type: 'mail',
      smtp: { host, port, tls: 'off' },
      from: 'a@example.com',
    });
    await rig.step('send-email', { credential: 'MAIL', to: 'b@example.com', subject: 'Hi', text: 'Hi', ...config });
  } finally {
    await stop();
  }
}

export const connectors: Cases = {
  responseBytes: refused(/32 MiB/, async (size, rig) => {
    const packed = gzipSync(Buffer.alloc(size, 'x'), { level: 1 });
    const url = rig.serve((_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip', 'content-type': 'text/plain' }).end(packed),
    );
    assert.equal(await rig.run(line([node('a', 'http', { url }), set('b', '{{ a.body.length }}')])), size);
  }),
  redirects: refused(/more than 10 times/, (size, { serve, step }) => {
    let hops = 0;
    return step('http', {
      url: serve((_, response) => (hops++ < size ? response.writeHead(302, { location: `?${hops}` }).end() : {})),
    });
  }),
  outboundSeconds: refused(/Time limit: .*3,600/, (timeoutSeconds, { serve, step }) =>
    step('http', { url: serve(() => ({})), timeoutSeconds }),
  ),
  httpPages: refused(/maxPages: .*10,000/, async (maxPages, { serve, step }) => {
    let page = 0;
    const url = serve((_, response) => {
      if (++page < maxPages) response.setHeader('link', `<?${page}>; rel=next`);
      return [page];
    });
    assert.equal((await step('http', { url, pagination: { maxPages } })).body.length, maxPages);
  }),
  retryAfterSeconds: heldBy('tests/vault/http.test.ts', 'fails at once when a service asks for a long pause'),

  sqlRows: refused(
    /RESULT_TOO_LARGE/,
    async (size, rig) => assert.equal(await select(`SELECT generate_series(1, ${size})`, rig), size),
    { ...withPostgresql, over: 5e6 },
  ),
  sqlResultBytes: refused(
    /larger than 24 MiB/,
    (size, rig) => select(`SELECT repeat('x', ${size / 16}) FROM generate_series(1, 16)`, rig),
    { ...withPostgresql, over: 2 ** 28 },
  ),
  sqlConnections: clipped(
    async (size, rig) => {
      const query = 'SELECT pg_backend_pid() AS pid, pg_sleep(0.5)';
      const nodes = [
        node('l', 'for-each', { items: many(size, (n) => n), concurrency: size }),
        node('a', 'sql', { credential: await database(rig), query }, { parent: 'l' }),
      ];
      const { items } = await rig.run(flow(nodes, 'begin>l'));
      return new Set(items.map(({ rows }: { rows: { pid: number }[] }) => rows[0]?.pid)).size;
    },
    { ...withPostgresql, over: LIMITS.sqlConnections * 3 },
  ),
  mailAttachmentBytes: refused(
    /may have 25 MiB/,
    async (size, rig) => sendMail({ attachments: [await rig.api.upload('a.bin', new Uint8Array(size))] }, rig),
    withMailpit,
  ),
  mailRecipients: refused(
    /100 recipients/,
    (size, rig) => sendMail({ to: many(size, (n) => `p${n}@example.com`).join() }, rig),
    { ...withMailpit, over: 100_000 },
  ),
  slackCharacters: refused(/cut it to 40000/, async (size, { api, serve, step }) => {
    const baseUrl = serve(() => ({ ok: true, channel: 'C1', ts: '1' }));
    await api.ok('PUT', '/credentials/SLACK', { type: 'bearer', value: 'slack-token', hosts: [baseUrl] });
    await step('slack', { credential: 'SLACK', channel: 'C1', text: text(size), baseUrl });
  }),
  approvalLinkDays: { untried: 'It takes days.' },
  storedKeyCharacters: refused(/500 characters/, (size, { step }) =>
    step('key-value', { operation: 'set', key: text(size) }),
  ),
  storedValueBytes: refused(/256 KiB/, (size, { step }) =>
    step('key-value', { operation: 'set', key: 'a', value: '{{ $json }}' }, text(size)),
  ),
  storedValues: refused(
    /has 1000000 stored values/,
    async (size, rig) => {
      rig.seed(
        `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
      INSERT OR IGNORE INTO "StoredValue" ("workspaceId", "key", "value", "writer", "updatedAt") SELECT ?, i, '1', '', 0 FROM n`,
        size <= LIMITS.storedValues ? size - 1 : 1,
      );
      // The count is read again after a short while, so a few more get in.
      await until(
        async () =>
          !(await rig.step('key-value', { operation: 'set', key: `${performance.now()}` })) ||
          size <= LIMITS.storedValues,
        'a refusal',
      );
    },
    { alone: true },
  ),
};
