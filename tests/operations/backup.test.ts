import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { pack } from '@/lib/operations/backup/archive';
import { manifestMember } from '@/lib/operations/backup/manifest';
import { archiveKey, sealMembers } from '@/lib/operations/backup/sealed';
import { deriveVaultKey } from '@/lib/platform/crypto/vault-key';
import { until } from '../support/app';
import { describeOnSqlite } from '../support/database';
import { ask, flow, line, node, post, set } from '../support/flows';
import { addMember } from '../support/people';
import { errorOf, latch, outputOf, scenario, service } from '../support/scenario';
import { beside, cli, download, filesUnder, refusal, reopen } from './processes';

const PASSPHRASE = 'a long passphrase\n';
const keyOf = (env) => readFileSync(join(env.MILLRACE_DATA_DIR, 'vault.key'), 'utf8').trim();

describeOnSqlite('backup and restore', (fresh) => {
  async function backUp(env, ...flags) {
    const archive = beside(env, `${randomBytes(4).toString('hex')}.tar.gz`);
    await cli(env, ['backup', archive, ...flags], PASSPHRASE);
    return archive;
  }

  async function restored(archive, api, ...flags) {
    const env = await fresh();
    await cli(env, ['restore', archive, ...flags], PASSPHRASE);
    return { env, ...(await reopen(env, api)) };
  }

  /** Waits for the question that a restore raises. */
  const doubtOf = (api, run) =>
    until(async () => (await api.approvals(run)).find(({ prompt }) => prompt.includes('backup')), 'the question');

  test('a backup under load holds every run and file accepted before it, whole, and the credentials', async () => {
    const { api, env } = await scenario(fresh);
    await api.ok('PUT', '/credentials/TOKEN', { type: 'secret', value: 'hunter2hunter2' });
    const id = await api.publish(line([set('echo', { n: '{{ $json.n }}' })]));
    const accepted = [];
    let isLoaded = true;
    const load = [1, 2, 3].map(async () => {
      while (isLoaded) {
        const bytes = randomBytes(accepted.length * 100);
        accepted.push({ run: await api.run(id, { n: bytes.length }), file: await api.upload('a.bin', bytes), bytes });
      }
    });
    await until(() => accepted.length > 20, 'some load');
    const before = [...accepted];
    const archive = await backUp(env);
    isLoaded = false;
    await Promise.all(load);
    expect(accepted.length).toBeGreaterThan(before.length);
    expect(statSync(archive).mode & 0o777).toBe(0o600);
    for (const secret of [keyOf(env), api.id, Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0])])
      expect(gunzipSync(readFileSync(archive)).includes(secret)).toBe(false);
    expect(readdirSync(dirname(archive))).toHaveLength(2);

    const copy = await restored(archive, api);
    for (const { run, file, bytes } of before) {
      expect(await copy.api.settled(run)).toEqual(run);
      expect(await copy.api.steps(run)).toEqual(await api.steps(run));
      expect((await download(copy.api, file)).equals(bytes)).toBe(true);
    }
    const { platform, services } = copy.app.server;
    const listed = await platform.database.sql.query('SELECT "id" FROM "File" ORDER BY "id"', []);
    expect(filesUnder(join(copy.env.MILLRACE_DATA_DIR, 'files')).sort()).toEqual(listed.map(({ id }) => id));
    expect((await services.workspace(api.id).vault.reveal(['TOKEN'])).get('TOKEN').value).toBe('hunter2hunter2');
  });

  test('a link that was mailed before the backup still decides its approval', async () => {
    const { api, app, env } = await scenario(fresh);
    const [{ id }] = await api.approvals(await api.runOnce(line([ask('ok')])));
    const [, token] = app.server.services.approvalLinks
      .pathTo(api.id, id, (await addMember(api, 'approver')).id)
      .split('#');
    const copy = await restored(await backUp(env), api);
    const decided = await copy.app.as().ok('POST', '/approval-links/decision', { token, decision: 'approve' });
    expect(decided.status).toBe('approved');
  });

  test('a run that was mid-write, and went on after the backup, asks before each write', async () => {
    const { api, env } = await scenario(fresh);
    const answer = latch();
    const target = await service(() => answer.then(() => ({})));
    const run = await api.begin(await api.publish(line([post('first', target), post('second', target)])));
    await until(() => target.calls.length, 'the write');
    const archive = await backUp(env);
    answer.open();
    outputOf(await api.settled(run));

    const copy = await restored(archive, api);
    expect(await doubtOf(copy.api, run)).toMatchObject({ kind: 'outcome-unknown', node: 'first' });
    expect(target.calls).toHaveLength(2);
    await copy.api.decide(run, 'approve');
    expect(await copy.api.approvals(run)).toMatchObject([{ node: 'second' }]);
    expect(errorOf(await copy.api.decide(run, 'reject')).code).toBe('OUTCOME_UNKNOWN');
    await copy.api.ok('POST', `/runs/${run.id}/resume?wait=20`);
    expect([(await copy.api.approvals(run)).length, target.calls.length]).toEqual([1, 3]);
    outputOf(await copy.api.runOnce(line([post('later', target)])));
  });

  test('so does one that waited or had failed, unless its write is idempotent or the original had stopped', async () => {
    const { api, env } = await scenario(fresh);
    const target = await service((_, count) => (count === 1 ? { status: 400 } : count === 2 ? 'hang up' : {}));
    const failed = await api.runOnce(line([post('pay', target)]));
    const doubting = await api.runOnce(line([post('pay', target)]));
    await api.ok('POST', `/runs/${doubting.id}/resume?wait=20`);
    const afterApproval = (write) => api.runOnce(flow([ask('ok'), write], 'begin>ok ok.approved>pay'));
    const waiting = await afterApproval(post('pay', target));
    const idempotent = await afterApproval(node('pay', 'http', { method: 'POST', url: target.url, idempotent: true }));
    const archive = await backUp(env);

    const copy = await restored(archive, api);
    await copy.api.ok('POST', `/runs/${failed.id}/resume?wait=20`);
    await copy.api.decide(waiting, 'approve');
    for (const run of [failed, doubting, waiting]) {
      const doubt = await doubtOf(copy.api, run);
      expect(await copy.api.approvals(run)).toEqual([doubt]);
    }
    expect(target.calls).toHaveLength(2);
    outputOf(await copy.api.decide(idempotent, 'approve'));
    outputOf(await (await restored(archive, api, '--original-stopped')).api.decide(waiting, 'approve'));
  });

  test('a damaged archive or a wrong passphrase is named as such, and restores nothing', async () => {
    const { api, env } = await scenario(fresh);
    await api.upload('a.bin', randomBytes(1_300_000));
    const archive = await backUp(env);
    const good = readFileSync(archive);
    const flipped = (at) => good.map((byte, index) => (index === at ? byte ^ 1 : byte));
    const edited = (from, to) => gzipSync(Buffer.from(gunzipSync(good).toString('latin1').replace(from, to), 'latin1'));
    async function* holding(path, createdAt = new Date().toISOString()) {
      yield manifestMember({ createdAt, fingerprint: deriveVaultKey(keyOf(env)).fingerprint, sealedVaultKey: null });
      yield* sealMembers([{ path, bytes: 0, content: [] }], archiveKey(keyOf(env), createdAt));
    }
    const withMember = (path) => buffer(pack(holding(path)));
    const target = await fresh();
    const restore = (bytes, settings = {}) => {
      writeFileSync(archive, bytes);
      return refusal({ ...target, ...settings }, ['restore', archive], PASSPHRASE);
    };

    const cut = [0, 100, 150_000, good.length - 4].map((length) => good.subarray(0, length));
    const spoilt = [flipped(150_000), flipped(good.length - 6), edited('$v1.', '$v1,'), gzipSync('some text')];
    for (const bytes of [...cut, ...spoilt]) expect(await restore(bytes)).toContain('The archive is damaged');
    expect(await restore(await withMember('../outside'), { MILLRACE_VAULT_KEY: keyOf(env) })).toContain('unknown file');
    expect(await restore(edited('"format": 1', '"format": 2'))).toContain('format 2');
    expect(await restore(good, { MILLRACE_VAULT_KEY: 'k'.repeat(32) })).toContain("not this backup's key");
    expect(await refusal(target, ['restore', archive], 'another passphrase\n')).toContain('passphrase is wrong');
    expect(await refusal(target, ['restore', `${archive}.absent`])).toContain('no such file');
    expect(filesUnder(beside(target, ''))).toEqual(['server.lock']);

    // As a killed restore leaves it.
    mkdirSync(join(target.MILLRACE_DATA_DIR, '.restoring'));
    writeFileSync(join(target.MILLRACE_DATA_DIR, '.restoring/millrace.db'), 'half');
    expect(await cli(target, ['restore', archive], PASSPHRASE)).toContain('with 1 file.');
  });

  test('nothing is overwritten, and no backup is made of a mistyped folder or under a weak passphrase', async () => {
    const { env } = await scenario(fresh);
    const archive = await backUp(env);
    expect(await refusal(env, ['backup', archive], PASSPHRASE)).toContain('exists');
    expect(await refusal(env, ['restore', archive], PASSPHRASE)).toContain('is not empty');
    const other = beside(env, 'other.tar.gz');
    expect(await refusal(await fresh(), ['backup', other], PASSPHRASE)).toContain('no SQLite database');
    expect(await refusal(env, ['backup', other], 'short\n')).toContain('at least 12');
    expect(await refusal(env, ['backup', other])).toContain('No passphrase');
    expect(existsSync(other)).toBe(false);
  });

  test('a backup without the key needs it from the settings, and a lost file does not stop a backup', async () => {
    const { api, env } = await scenario(fresh);
    const { id } = await api.upload('lost.txt', 'text');
    rmSync(join(env.MILLRACE_DATA_DIR, 'files', api.id, id));
    const archive = await backUp(env, '--without-key');
    const target = await fresh();
    expect(await refusal(target, ['restore', archive])).toContain('Set MILLRACE_VAULT_KEY');
    await cli({ ...target, MILLRACE_VAULT_KEY: keyOf(env) }, ['restore', archive]);
    expect(filesUnder(target.MILLRACE_DATA_DIR).sort()).toEqual(['millrace.db', 'server.lock', 'session.key']);
  });
});
