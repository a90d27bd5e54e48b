import { expect, it, onTestFinished, vi } from 'vitest';
import { parsers } from '@/lib/documents/parser/pool';
import { MillraceError } from '@/lib/errors';
import { refusal, useApp } from '../api/suite';
import { describeOnBothDatabases } from '../support/database';
import { until } from '../support/until';
import { fakeEmbedder } from './fake-embedder';
import { add, ended, fakeSite, page, syncAgain } from './ingesting';
import { newStore } from './stores';

describeOnBothDatabases('crawling', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  async function crawl(pages, { path = '/', ...options } = {}) {
    const { api } = suite;
    const [site, model] = [await fakeSite(pages), await fakeEmbedder()];
    const store = await newStore(api, model.config);
    const done = await ended(api, await add(api, store.id, { kind: 'site', url: site.url + path, ...options }));
    const held = async () =>
      (await api.ok('GET', `${store.path}/sources`)).items.map(({ name }) => name.replace(site.url, ''));
    return { api, site, model, store, done, held };
  }

  it('keeps to its site, its folder and its depth, through redirects too', async () => {
    const other = await fakeSite({ '/docs/x': page('Elsewhere') });
    const links = ['a#top', 'a', 'away', 'logo.png', '/blog', `${other.url}/docs/x`];
    const pages = { '/docs': [301, '/docs/'], '/docs/': page('Home', ...links), '/docs/away': [302, other.url] };
    const { site, held } = await crawl({ ...pages, '/docs/a': page('A', 'deep') }, { path: '/docs', maxDepth: 1 });
    expect(await held()).toEqual(['/docs/', '/docs/a']);
    expect([site.asked(), other.calls]).toEqual([['/robots.txt', '/docs', '/docs/', '/docs/a', '/docs/away'], []]);
  });

  it('obeys robots.txt, for where a redirect leads too, and waits as it asks', async () => {
    const { site, held } = await crawl({
      '/robots.txt': 'User-agent: *\nDisallow: /\n\nUser-agent: Millrace\nDisallow: /private\nCrawl-delay: 0.2',
      '/': page('Home', '/private/a', '/door', '/open'),
      '/door': [302, '/private/b'],
      '/open': page('Open'),
    });
    expect([site.asked(), await held()]).toEqual([
      ['/robots.txt', '/', '/door', '/open'],
      ['/', '/open'],
    ]);
    expect(site.times[3] - site.times[1]).toBeGreaterThanOrEqual(400);
  });

  it('reads no page of a site that forbids it', async () => {
    const { site, done } = await crawl({ '/robots.txt': 'User-agent: *\nDisallow: /', '/': page('Home') });
    expect([done.error, site.asked()]).toEqual([expect.stringContaining('robots.txt forbids'), ['/robots.txt']]);
  });

  it('reads no page while robots.txt fails, and tries again', async () => {
    const rules = [503, ''];
    const pages = Object.defineProperty({ '/': page('Home') }, '/robots.txt', { get: () => rules.shift() });
    expect((await crawl(pages)).site.asked()).toEqual(['/robots.txt', '/robots.txt', '/']);
  });

  it('reads a page again whose parser was ended, and follows its links', async () => {
    const run = vi.spyOn(parsers, 'run').mockRejectedValueOnce(new MillraceError('PARSER_FAILED', 'It stopped.'));
    onTestFinished(() => run.mockRestore());
    const { site, held } = await crawl({ '/': page('Home', '/a'), '/a': page('A') });
    expect([site.asked(), await held()]).toEqual([
      ['/robots.txt', '/', '/', '/a'],
      ['/', '/a'],
    ]);
  });

  it('stops at its limits of pages and of time, and says so', async () => {
    const pages = { '/': page('Home', '/a', '/b'), '/a': page('A'), '/b': page('B') };
    expect((await crawl(pages, { maxPages: 2 })).done).toMatchObject({ sources: 2, progress: { limit: 'pages' } });
    const slow = { ...pages, '/robots.txt': 'User-agent: *\nCrawl-delay: 3600' };
    expect((await crawl(slow)).done).toMatchObject({ status: 'succeeded', sources: 1, progress: { limit: 'time' } });
  });

  it('removes the pages that are gone, keeps those that fail or lose their link, and pays only for changes', async () => {
    const paths = ['/changed', '/failing', '/gone', '/moved', '/unlinked'];
    const pages = Object.fromEntries([['/', page('Home', ...paths)], ...paths.map((path) => [path, page(path)])]);
    const { api, model, done, held } = await crawl(pages);
    model.embedded.length = 0;
    Object.assign(pages, { '/': page('Home', '/changed', '/failing'), '/changed': page('New'), '/failing': 500 });
    Object.assign(pages, { '/gone': 404, '/moved': [301, '/here'], '/here': page('/moved') });
    expect(await syncAgain(api, done)).toMatchObject({ status: 'succeeded', failedPages: 1 });
    expect([await held(), model.embedded]).toEqual([['/', '/changed', '/failing', '/here', '/unlinked'], ['New']]);
    expect((await api.ok('GET', `/ingestions/${done.id}/failures`)).items).toEqual([
      { name: expect.stringMatching(/failing$/), error: expect.stringContaining('answered 500') },
    ]);
  });

  it('removes nothing when the whole site answers 404', async () => {
    const { api, site, done, held } = await crawl({ '/': page('Home', '/a'), '/a': page('A') });
    Object.assign(site.pages, { '/': 404, '/a': 404 });
    expect([(await syncAgain(api, done)).status, await held()]).toEqual(['failed', ['/', '/a']]);
  });

  it('keeps a page that was also added by its URL when the site is removed', async () => {
    const { api, site, store, done, held } = await crawl({ '/': page('Home', '/a'), '/a': page('A') });
    await ended(api, await add(api, store.id, { kind: 'url', url: `${site.url}/a`, ifNameTaken: 'replace' }));
    await api.ok('DELETE', `/ingestions/${done.id}`);
    expect(await held()).toEqual(['/a']);
  });

  it('keeps its schedule through a restart, and makes up for any number of missed times with one run', async () => {
    const { api, site, done } = await crawl({ '/': page('Home') }, { everyHours: 1 });
    const hoursAhead = ({ nextAt, endedAt }) => Math.round((Date.parse(nextAt) - Date.parse(endedAt)) / 3_600_000);
    expect(hoursAhead(done)).toBe(1);
    await suite.app.restart();
    expect(await ended(api, done)).toEqual(done);
    const { platform } = suite.app.server;
    const sql = 'UPDATE "KnowledgeIngestion" SET "dueAt" = ? WHERE "id" = ?';
    await platform.database.sql.transact([{ sql, params: [new Date(Date.now() - 7 * 86_400_000), done.id] }]);
    await until(() => site.calls.length === 4, 'the second crawl');
    expect([hoursAhead(await ended(api, done)), site.calls.length]).toEqual([1, 4]);
  });

  it('refuses an address that is none, or that holds a password', async () => {
    const store = await newStore(suite.api, (await fakeEmbedder()).config);
    for (const url of ['nothing', 'file:///a.txt', 'http://me:secret@127.0.0.1/']) {
      const answer = await suite.api.request('POST', `${store.path}/ingestions`, { kind: 'site', url });
      expect(answer).toMatchObject(refusal(400, 'INVALID_REQUEST', { field: 'url' }));
    }
  });
});

describeOnBothDatabases('ingestion from a private address', (fresh) => {
  const suite = useApp(fresh);

  it('sends no request', async () => {
    const site = await fakeSite({ '/': page('Home') });
    const store = await newStore(suite.api, (await fakeEmbedder()).config);
    for (const kind of ['url', 'site']) {
      const { error } = await ended(suite.api, await add(suite.api, store.id, { kind, url: site.url }));
      expect(error).toContain('MILLRACE_ALLOW_HOSTS');
    }
    expect(site.calls).toEqual([]);
  });
});
