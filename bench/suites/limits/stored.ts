// Requests, stored things, teams and test sets.

import assert from 'node:assert/strict';
import { LIMITS } from '@/lib/limits';
import { DAY_MS } from '@/lib/time';
import { line, node, set } from '@/tests/support/flows';
import { until } from '@/tests/support/until';
import { type Cases, clipped, filled, many, refused, repeat, text } from './case';
import { crowd, OPERATOR, type Rig } from './rig';

const putVariable = (name: string, value: string, { api }: Rig) =>
  api.ok('PUT', `/variables/${name}`, { type: 'text', value });
const putSecret = (name: string, value: string, { api }: Rig) =>
  api.ok('PUT', `/credentials/${name}`, { type: 'secret', value });

/** The path of a new workflow with this many test cases. */
async function withCases(count: number, { api }: Rig, file = line([])): Promise<string> {
  const path = `/workflows/${await api.publish(file)}`;
  const sheet = await api.upload('cases.csv', ['name,message', ...many(count, (n) => `Case ${n},Hello`)].join('\n'));
  assert.equal((await api.ok('POST', `${path}/test-cases/sheets`, { file: sheet.id })).added, count);
  return path;
}

async function finished(started: Promise<{ id: string }>, { api }: Rig) {
  const path = `/trials/${(await started).id}`;
  await until(async () => (await api.ok('GET', path)).status !== 'running', 'the trial', 60_000);
  return api.ok('GET', path);
}

export const stored: Cases = {
  requestBytes: refused(/BODY_TOO_LARGE/, async (size, { run }) =>
    assert.equal(await run(line([set('a', '{{ $json.length }}')]), text(size)), size),
  ),
  publicRequestBytes: refused(
    /BODY_TOO_LARGE/,
    async (size, rig) => {
      const body = JSON.stringify({ token: 'none' }).padEnd(size);
      await rig.post('/api/v1/join/preview', body).catch((error) => assert.match(error.message, /INVALID_LINK/, error));
    },
    { over: 2 ** 26 },
  ),
  waitSeconds: refused(/wait: .*300/, async (size, { api }) =>
    api.ok('POST', `/workflows/${await api.publish(line([]))}/runs?wait=${size}`),
  ),
  fileBytes: refused(
    /TOO_LARGE.*100 MiB/,
    async (size, { api }) => assert.equal((await api.upload('a.bin', new Uint8Array(size))).bytes, size),
    { over: LIMITS.fileBytes * 2 },
  ),
  variableBytes: refused(/TOO_LARGE.*1 MiB/, (size, rig) => putVariable('LARGE', text(size), rig), { alone: true }),
  variablesPerWorkspace: filled(/at most 1000 variables/, (n, rig) => putVariable(`V${n}`, 'x', rig)),
  variablesBytes: refused(
    /at most 16 MiB/,
    (size, rig) => repeat(64, (n) => putVariable(`V${n}`, text(size / 64), rig)),
    { alone: true, over: LIMITS.variablesBytes * 2 },
  ),
  variableHistoryBytes: refused(
    /history is at its limit/,
    (size, rig) => repeat(size / 1e6, (n) => putVariable('V', String(n).padEnd(1e6), rig)),
    { alone: true, under: 133e6 },
  ),
  credentialsPerWorkspace: filled(/at most 1000 credentials/, (n, rig) => putSecret(`C${n}`, `secret-${n}`, rig)),
  credentialBytes: refused(/TOO_LARGE.*64 KiB/, (size, rig) => putSecret('LARGE', text(size), rig), { over: 2 ** 23 }),
  grants: refused(
    /hosts: .*100/,
    async (size, { api, operator }) => {
      const hosts = many(size, (n) => `127.0.0.1:${n + 1}`);
      await (await operator()).ok('PUT', `/console/workspaces/${api.id}/grants`, { hosts, current: OPERATOR.password });
    },
    { alone: true },
  ),
  stripeVisitsPerMinute: { untried: 'It needs a Stripe to visit.' },

  workspacesPerOwner: refused(/own 500 workspaces/, async (size, rig) => {
    const operator = await rig.operator();
    const { workspaces } = await operator.ok('GET', '/account');
    await repeat(size - workspaces.length, (n) => operator.ok('POST', '/workspaces', { name: `Client ${n}` }));
  }),
  invitationsPerDay: filled(/TOO_MANY_ATTEMPTS/, (_, { api }) => api.ok('POST', '/invitations', { role: 'viewer' })),
  invitationDays: { untried: 'It takes days. tests/api/teams.test.ts moves the end of one.' },
  usageDays: refused(/1 to 366 days/, (size, { api }) => {
    const day = (back: number) => new Date(Date.now() - back * DAY_MS).toISOString().slice(0, 10);
    return api.ok('GET', `/usage/report?from=${day(size - 1)}&to=${day(0)}`);
  }),

  testCases: refused(/at most 5000 test cases/, withCases),
  testCaseBytes: refused(/TOO_LARGE.*256 KiB/, async (size, rig) =>
    rig.api.ok('POST', `${await withCases(1, rig)}/test-cases`, { name: 'Large', input: text(size) }),
  ),
  replayedRuns: refused(/runs: .*500/, async (size, rig) => {
    const id = await rig.api.publish(line([]));
    await repeat(LIMITS.replayedRuns, () => rig.api.run(id), 20);
    assert.equal((await finished(rig.api.ok('POST', `/workflows/${id}/replays`, { runs: size }), rig)).passed, size);
  }),
  trialRunsAtOnce: clipped(async (size, rig) => {
    const callers = crowd(200);
    const path = await withCases(
      size,
      rig,
      line([node('a', 'http', { url: rig.serve(() => callers.join().then(() => ({}))) })]),
    );
    assert.equal((await finished(rig.api.ok('POST', `${path}/trials`), rig)).passed, size);
    return callers.most;
  }),
  trialsAtOnce: filled(/10 sets of tests/, async (_, rig) => {
    const path = await withCases(1, rig, line([node('a', 'http', { url: rig.serve(() => undefined) })]));
    await rig.api.ok('POST', `${path}/trials`);
  }),
  trialsKept: clipped(
    async (size, rig) => {
      const path = await withCases(1, rig);
      await repeat(size, () => finished(rig.api.ok('POST', `${path}/trials`), rig));
      return (await rig.api.ok('GET', `${path}/trials`)).items.length;
    },
    { over: LIMITS.trialsKept + 10 },
  ),
};
