import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { refusal, useApp } from '../api/suite';
import { pair } from '../cluster/pair';
import { pdf, say } from '../documents/files';
import { client } from '../support/client';
import { describeOnBothDatabases, describeOnPostgresql } from '../support/database';
import { latch } from '../support/scenario';
import { createWorkspace, ServerProcess } from '../support/server-process';
import { until } from '../support/until';
import { fakeEmbedder } from './fake-embedder';
import { add, addFile, ended, fakeSite, page, syncAgain } from './ingesting';
import { newStore, numbered, storeAt } from './stores';

const BY_WORDS = { keywordWeight: 1 };
/** A dollar for each thousand bytes. */
const price = { inputUsdPerMillion: 1000, outputUsdPerMillion: 0 };

describeOnBothDatabases('ingesting files', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  async function open(options?, more = {}) {
    const model = await fakeEmbedder(options);
    const store = await newStore(suite.api, { ...model.config, ...more });
    const begin = (name, content, body?) => addFile(suite.api, store.id, name, content, body);
    const drop = async (name, content, body?) => ended(suite.api, await begin(name, content, body));
    return { api: suite.api, model, store, begin, drop, activity: () => suite.api.ok('GET', `${store.path}/activity`) };
  }

  it('gives each chunk its page, in a metered run of a workflow that no list shows', async () => {
    const { api, store, drop, activity } = await open({}, { price });
    const pages = ['Holidays are long', 'Parking is free'].map((text) => ({ content: say(text, 72, 700) }));
    const done = await drop('handbook.pdf', pdf([...pages, { content: '0 0 m 90 90 l S' }]));
    const usage = { totalTokens: 32, costUsd: 0.032 };
    expect(done).toMatchObject({ status: 'succeeded', chunks: 2, usage, progress: { pagesWithoutText: [3] } });
    expect(await store.query('parking', BY_WORDS)).toMatchObject([{ source: 'handbook.pdf', page: 2 }]);
    expect(await activity()).toEqual({ unfinished: 0, failed: 0, spent: usage });

    const run = await api.ok('GET', `/runs/${done.runId}`);
    expect(run).toMatchObject({ trigger: 'ingestion', usage });
    for (const path of ['/workflows', '/workflows?archived=true'])
      expect(JSON.stringify(await api.ok('GET', path))).not.toContain(run.workflowId);
    for (const action of ['restore', 'runs', 'publish'])
      expect((await api.request('POST', `/workflows/${run.workflowId}/${action}`, {})).status).toBe(404);
  });

  it('splits as the store says, and keeps what a change does not name', async () => {
    const { api, store, drop } = await open();
    const chunking = { by: 'characters', size: 50, overlap: 0 };
    await api.ok('PUT', store.path, { chunking });
    expect(await api.ok('PUT', store.path, { budget: { tokens: 5000 } })).toMatchObject({ chunking });
    expect(await drop('a.txt', 'word '.repeat(40))).toMatchObject({ chunks: 4 });
    expect(await api.request('PUT', store.path, { chunking: { size: 100, overlap: 99 } })).toMatchObject(
      refusal(400, 'INVALID_REQUEST', { field: 'chunking.overlap' }),
    );
  });

  it('refuses a name that is taken until it is told to replace or to keep both', async () => {
    const { api, store, drop } = await open();
    await drop('notes.txt', 'Apples');
    await store.insert([{ source: 'other.txt', text: 'From a workflow' }]);
    for (const name of ['notes.txt', 'other.txt']) {
      const body = { kind: 'file', fileId: (await api.upload(name, 'Pears')).id };
      expect(await api.request('POST', `${store.path}/ingestions`, body)).toMatchObject(refusal(409, 'NAME_TAKEN'));
    }
    expect((await drop('notes.txt', 'Pears', { ifNameTaken: 'keep-both' })).name).toBe('notes (2).txt');
    await drop('notes.txt', 'Plums', { ifNameTaken: 'replace' });
    expect((await store.texts('apples pears plums', BY_WORDS)).sort()).toEqual(['Pears', 'Plums']);
  });

  it('fails a bad file alone and by name, and keeps what it was to replace', async () => {
    const { api, store, begin, drop, activity } = await open();
    await drop('bad.pdf', pdf([{ content: say('Earlier edition', 72, 700) }]));
    const begun = [await begin('bad.pdf', '%PDF-1.7 torn', { ifNameTaken: 'replace' }), await begin('a.txt', 'Fine')];
    expect(await Promise.all(begun.map((one) => ended(api, one)))).toMatchObject([
      { status: 'failed', error: expect.stringMatching(/^Cannot read "bad.pdf"/) },
      { status: 'succeeded' },
    ]);
    expect(await store.sources('edition', BY_WORDS)).toEqual(['bad.pdf']);
    expect((await activity()).failed).toBe(1);
    expect((await api.ok('GET', `${store.path}/ingestions?status=failed`)).items).toMatchObject([{ name: 'bad.pdf' }]);
  });

  it('can be retried once its model answers, but not through its old run', async () => {
    let status: number | undefined = 401;
    const { api, model, drop } = await open({ before: () => status });
    const failed = await drop('a.txt', 'Hello');
    status = undefined;
    const resumed = await api.settled(await api.ok('POST', `/runs/${failed.runId}/resume`));
    expect([resumed.error.code, model.embedded]).toEqual(['INGESTION_OVER', []]);
    expect(await syncAgain(api, failed)).toMatchObject({ status: 'succeeded', error: null, chunks: 1 });
  });

  it('keeps many files within one budget, and goes on when it is raised', async () => {
    const { api, model, store, begin, activity } = await open({}, { price });
    await api.ok('PUT', store.path, { budget: { usd: 0.25 } });
    const files = await Promise.all([...'abcde'].map((letter) => begin(`${letter}.txt`, letter.repeat(100))));
    const outcomes = await Promise.all(files.map((one) => ended(api, one)));
    expect(outcomes.filter(({ error }) => /budget of .*\$0.25 a month/.test(error))).toHaveLength(3);
    expect([(await activity()).spent.costUsd, model.embedded.length]).toEqual([0.2, 2]);

    await api.ok('PUT', store.path, { budget: { usd: 1 } });
    await api.ok('POST', `${store.path}/retry`);
    await Promise.all(files.map((one) => ended(api, one)));
    expect(await activity()).toMatchObject({ failed: 0, spent: { costUsd: 0.5 } });
  });

  it('calls no model of unknown price under a dollar budget', async () => {
    const { api, model, store, drop } = await open();
    await api.ok('PUT', store.path, { budget: { usd: 5 } });
    expect([(await drop('a.txt', 'Hello')).error, model.calls]).toEqual([expect.stringContaining('token budget'), []]);
  });

  it('stops when it is cancelled, running or queued, and leaves nothing when it is removed', async () => {
    const { api, model, store, begin, activity } = await open({ before: latch });
    await api.ok('PUT', store.path, { budget: { tokens: 5000 } });
    const [running, queued, removed] = [
      await begin('a.txt', 'A'),
      await begin('b.txt', 'B'),
      await begin('c.txt', 'C'),
    ];
    await until(() => model.calls.length === 1, 'the first call');
    expect((await api.ok('GET', `/ingestions/${running.id}`)).progress).toEqual({ done: 0, total: 1 });
    for (const one of [queued, running]) {
      await api.ok('POST', `/ingestions/${one.id}/cancel`);
      expect((await ended(api, one)).status).toBe('cancelled');
    }
    await until(() => model.calls.length === 2, 'the third file');
    await api.ok('DELETE', `/ingestions/${removed.id}`);
    expect((await api.request('GET', `/ingestions/${removed.id}`)).status).toBe(404);
    expect([(await activity()).unfinished, (await store.view()).sources]).toEqual([0, 0]);
  });

  it('goes with its source, and takes its source with it', async () => {
    const { api, store, drop } = await open();
    const [first] = [await drop('a.txt', 'A'), await drop('b.txt', 'B')];
    await api.ok('DELETE', `/ingestions/${first.id}`);
    expect((await store.view()).sources).toBe(1);
    await store.remove('b.txt');
    expect((await api.ok('GET', `${store.path}/ingestions`)).items).toEqual([]);
    expect((await drop('b.txt', 'B')).status).toBe('succeeded');
  });
});

describeOnBothDatabases('a server that is killed during ingestion', (fresh) => {
  it('goes on with a file and a crawl, and neither fetches nor pays for anything twice', async () => {
    const settings = { ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1', MILLRACE_LOG_LEVEL: 'info' };
    const server = new ServerProcess(settings, join(settings.MILLRACE_DATA_DIR, '../server.log'));
    onTestFinished(() => server.stop());
    const { authorization } = (await createWorkspace(settings, () => server.url)).headers;
    const api = client(() => server.url, { authorization });
    await server.start();

    // The file's second batch and the site's last page hang until the kill.
    let hangs = true;
    const isLate = (input) => input[0] === 'Last' || (input.length > 1 && input.length < 256);
    const hung = [];
    const model = await fakeEmbedder({ before: (input) => hangs && isLate(input) && hung.push(input) && latch() });
    const chunking = { size: 50, overlap: 0 };
    const store = storeAt(api, (await api.ok('POST', '/stores', { name: 'docs', model: model.config, chunking })).id);
    const site = await fakeSite({ '/': page('First', '/b'), '/b': page('Second', '/c'), '/c': page('Last') });
    const texts = numbered(300).map(({ text }) => `${text} and more words`);
    const begun = [
      await addFile(api, store.id, 'book.txt', texts.join('\n\n')),
      await add(api, store.id, { kind: 'site', url: site.url }),
    ];
    await until(() => hung.length === 2, 'two calls in flight');
    await server.stop('SIGKILL');
    hangs = false;
    await server.start();

    expect(await Promise.all(begun.map((one) => ended(api, one)))).toMatchObject([{ chunks: 300 }, { sources: 3 }]);
    expect(model.embedded.toSorted()).toEqual([...texts, 'First', 'Second', 'Last'].sort());
    expect(site.asked()).toEqual(['/robots.txt', '/', '/b', '/c', '/c']);
    expect((await api.ok('GET', '/runs')).items).toHaveLength(2);
  }, 90_000);
});

describeOnPostgresql('ingestion on two servers', (fresh) => {
  it('gives each file one run', async () => {
    const { here, there } = await pair(fresh);
    const model = await fakeEmbedder();
    const store = await newStore(here, model.config);
    const letters = [...'abcdef'];
    const files = await Promise.all(letters.map((text, n) => addFile(n % 2 ? here : there, store.id, text, text)));
    await Promise.all(files.map((one) => ended(here, one)));
    expect([model.embedded.sort(), (await here.ok('GET', '/runs')).items.length]).toEqual([letters, 6]);
  });
});
