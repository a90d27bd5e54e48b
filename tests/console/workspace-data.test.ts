import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { unpack } from '@/lib/operations/backup/archive';
import { tenantTables } from '@/lib/operations/workspace/rows';
import { openPlatform } from '@/lib/platform';
import { saying } from '../api/samples';
import { refusal } from '../api/suite';
import { agency } from '../billing/agency';
import { fakePinecone, KEY } from '../knowledge/fake-backends';
import { fakeEmbedder } from '../knowledge/fake-embedder';
import { newStore } from '../knowledge/stores';
import { describeOnBothDatabases, describeOnPostgresql, describeOnSqlite } from '../support/database';
import { ask, get, line, node, post, withModel } from '../support/flows';
import { addMember } from '../support/people';
import { latch, service } from '../support/scenario';
import { createWorkspace, ServerProcess } from '../support/server-process';
import { until } from '../support/until';
import { withOperator } from './operator';

const LOCAL = { MILLRACE_ALLOW_HOSTS: '127.0.0.1' };
const CALLS = 450;

async function countsOf(sql, workspaceId) {
  const counts = {};
  for (const { name } of tenantTables()) {
    const [{ count }] = await sql.query(`SELECT COUNT(*) AS "count" FROM "${name}" WHERE "workspaceId" = ?`, [
      workspaceId,
    ]);
    if (count > 0) counts[name] = count;
  }
  return counts;
}

async function storeAtBackend(api, config) {
  await api.ok('PUT', '/credentials/BACKEND', { type: 'secret', value: KEY });
  const store = await newStore(api, (await fakeEmbedder()).config);
  await store.insert([{ source: 'note', text: 'Hello' }]);
  await store.moveTo(config);
}

/** Gives the workspace some of everything. Many of its calls share a moment, which is what their index orders by. */
async function furnish(api, word) {
  const { sql } = api.app.server.platform.database;
  await api.runOnce(saying(word));
  await api.runOnce(line([ask('wait')]));
  await api.ok('PUT', '/credentials/TOKEN', { type: 'secret', value: 'a-vault-secret' });
  await api.ok('PUT', '/variables/TONE', { type: 'text', value: word });
  await api.ok(
    'POST',
    '/workflows',
    withModel(node('ask', 'ai-prompt'), { provider: 'openai', apiKey: 'sk-written-in' }),
  );
  await (await newStore(api, (await fakeEmbedder()).config)).insert([{ source: 'note', text: word }]);
  await api.app.server.services.workspace(api.id).alerts.raise({ key: 'k', title: word, body: '' });
  const call = `INSERT INTO "LedgerEntry" ("id", "workspaceId", "step", "provider", "model", "inputTokens", "outputTokens",
    "estimated", "createdAt") VALUES (?, ?, 'test', 'openai', 'm', 1, 1, TRUE, ?)`;
  await sql.transact(
    Array.from({ length: CALLS }, (_, n) => ({ sql: call, params: [`${word}${n}`, api.id, new Date(1e12 + (n % 2))] })),
  );
  return { file: await api.upload('a.txt', word), owner: await addMember(api, 'owner') };
}

/** Waits for the first pass, and lets the hour before the last one go by. */
async function finishErasure(sql) {
  const later = new Date(Date.now() + 120_000);
  await until(async () => (await sql.query('SELECT 1 FROM "Erasure" WHERE "dueAt" > ?', [later])).length, 'a pass');
  const past = new Date(Date.now() - 2 * 3_600_000);
  await sql.transact([{ sql: 'UPDATE "Erasure" SET "requestedAt" = ?, "dueAt" = ?', params: [past, past] }]);
  await until(async () => (await sql.query('SELECT 1 FROM "Erasure"', [])).length === 0, 'the last pass');
}

describeOnBothDatabases('a whole workspace', (fresh) => {
  it("is exported with every row and file of its own, and no secret or other workspace's", async () => {
    const { app, api, env } = await withOperator(fresh, LOCAL);
    const { file, owner } = await furnish(api, 'ourword');
    await furnish(await app.workspace(), 'theirword');
    const path = join(env.MILLRACE_DATA_DIR, 'export.tar.gz');
    writeFileSync(path, Buffer.from(await (await owner.send('GET', '/workspace/export')).arrayBuffer()));
    const archive = {};
    for await (const member of unpack(path)) archive[member.path] = String(await buffer(member.content));

    const { rows } = JSON.parse(archive['manifest.json']);
    const { sql } = app.server.platform.database;
    expect(rows).toMatchObject(await countsOf(sql, api.id));
    const calls = archive['tables/LedgerEntry/000001.jsonl']
      .trim()
      .split('\n')
      .map((text) => JSON.parse(text));
    expect(new Set(calls.map(({ id }) => id)).size).toBe(CALLS + 1);
    expect(calls).toContainEqual(expect.objectContaining({ estimated: true, createdAt: '2001-09-09T01:46:40.000Z' }));
    expect(archive[`files/${file.id}`]).toBe('ourword');
    expect(JSON.parse(archive['members.json'])).toMatchObject([{ email: owner.email, role: 'owner' }]);
    const workflows = Object.keys(archive).filter((name) => name.startsWith('workflows/'));
    expect(workflows).toHaveLength(rows.Workflow);
    for (const name of workflows) await api.ok('POST', '/workflows', archive[name]);

    const sealed = await sql.query(
      'SELECT "ciphertext" AS "text" FROM "Credential" UNION SELECT "hash" FROM "ApiKey"',
      [],
    );
    for (const secret of ['theirword', 'a-vault-secret', 'sk-written-in', ...sealed.map(({ text }) => text)]) {
      expect(Object.values(archive).join()).not.toContain(secret);
    }
  });

  it('is erased by its name, with its runs stopped, and leaves only a line in the operator’s log', async () => {
    const { app, api, env, rows } = await withOperator(fresh, LOCAL);
    const [other, pinecone, held] = [await app.workspace(), await fakePinecone(), latch()];
    const { owner } = await furnish(api, 'ourword');
    await furnish(other, 'theirword');
    await storeAtBackend(api, pinecone.config);
    const server = await service(() => held.then(() => ({})));
    await api.begin(await api.publish(line([get('read', server), post('write', server)])));
    await until(() => server.calls.length === 1, 'the run to reach out');
    const { sql } = app.server.platform.database;
    const theirs = await countsOf(sql, other.id);

    const erase = (name) => owner.request('POST', '/workspace/erasure', { name });
    expect(await erase('Other')).toMatchObject(refusal(400, 'INVALID_REQUEST', { field: 'name' }));
    expect(pinecone.size()).toBe(1);
    expect((await erase('Tests')).status).toBe(204);
    held.open();
    expect((await api.request('GET', '/workflows')).status).toBe(401);
    expect((await owner.request('GET', '/workflows')).body.error.code).toBe('NOT_A_MEMBER');

    await finishErasure(sql);
    expect(await countsOf(sql, api.id)).toEqual({});
    expect(await countsOf(sql, other.id)).toEqual(theirs);
    expect([pinecone.size(), server.calls.length]).toEqual([0, 1]);
    expect([api, other].map(({ id }) => existsSync(join(env.MILLRACE_DATA_DIR, 'files', id)))).toEqual([false, true]);
    expect(await rows('SELECT "actor", "targetName" FROM "AuditEvent" WHERE "target" = ?', api.id)).toEqual([
      { actor: owner.email, targetName: 'Tests' },
    ]);
  });
});

describeOnPostgresql('an erasure', (fresh) => {
  it("drops its stores' pgvector tables", async () => {
    const { api, rows } = await withOperator(fresh, LOCAL);
    const tables = () => rows(`SELECT 1 FROM pg_tables WHERE schemaname = 'millrace_vectors'`);
    await storeAtBackend(api, { type: 'pgvector' });
    expect(await tables()).toHaveLength(1);
    await api.ok('POST', '/workspace/erasure', { name: 'Tests' });
    await until(async () => (await tables()).length === 0, 'the table to go');
  });
});

describeOnSqlite('an erasure', (fresh) => {
  it('asks Stripe, which may know of a subscription that no webhook has told of, and closes an open Checkout', async () => {
    const { app, api, stripe } = await agency(fresh, {});
    const erase = (client, name) => client.request('POST', '/workspace/erasure', { name });
    stripe.pay((await api.ok('POST', '/billing/checkout')).url);
    expect(await erase(api, 'Client')).toMatchObject(refusal(409, 'SUBSCRIPTION_LIVE'));

    const undecided = await app.workspace('Undecided');
    await undecided.ok('POST', '/billing/checkout');
    stripe.down = true;
    expect((await erase(undecided, 'Undecided')).status).toBeGreaterThanOrEqual(500);
    stripe.down = false;
    expect((await erase(undecided, 'Undecided')).status).toBe(204);
    expect(stripe.kept.sessions.at(-1).status).toBe('expired');

    // Only the operator can leave a subscription running, and the log says whose.
    const [operator, body] = [
      await addMember(api, 'viewer', { isOperator: true }),
      { name: 'Client', leaveSubscription: true },
    ];
    expect((await api.request('POST', '/workspace/erasure', body)).status).toBe(400);
    await operator.ok('POST', `/console/workspaces/${api.id}/erasure`, body);
    const [{ details }] = (await operator.ok('GET', '/instance/audit')).items;
    expect(details).toMatchObject({ stripeCustomer: stripe.kept.customers[0].id, leaveSubscription: true });
  });

  it('goes on after kill -9, and keeps the key of a vector service that is down until it has cleared it', async () => {
    const settings = { ...(await fresh()), ...LOCAL, MILLRACE_LOG_LEVEL: 'info' };
    const server = new ServerProcess(settings, join(settings.MILLRACE_DATA_DIR, '../server.log'));
    onTestFinished(() => server.stop());
    const [api, pinecone] = [await createWorkspace(settings, () => server.url), await fakePinecone()];
    await server.start();
    await storeAtBackend(api, pinecone.config);
    await api.ok('PUT', '/credentials/UNRELATED', { type: 'secret', value: 'goes at once' });
    const killed = latch();
    pinecone.hooks.before = () =>
      server
        .stop()
        .then(killed.open)
        .then(() => 503);
    await api.ok('POST', '/workspace/erasure', { name: 'Tests' });
    await killed;

    const platform = await openPlatform(settings);
    onTestFinished(platform.close);
    const { sql } = platform.database;
    const hurry = () => sql.transact([{ sql: 'UPDATE "Erasure" SET "dueAt" = ?', params: [new Date()] }]);
    expect(await countsOf(sql, api.id)).toHaveProperty('KnowledgeChunk');
    pinecone.hooks.before = () => 403;
    await hurry();
    await server.start();
    await until(async () => (await sql.query('SELECT "error" FROM "Erasure"', []))[0].error, 'the failure to be noted');
    expect(await countsOf(sql, api.id)).toEqual({ Credential: 1, WorkspacePolicy: 1 });

    pinecone.hooks.before = () => undefined;
    await finishErasure(sql);
    expect([await countsOf(sql, api.id), pinecone.size()]).toEqual([{}, 0]);
  });
});
