import { expect, it } from 'vitest';
import { useApp } from '../api/suite';
import { describeOnSqlite } from '../support/database';
import { fakeSheets } from '../support/fake-sheets';
import { serve } from '../support/loopback';
import { until } from '../support/until';
import { fakeOllama } from './fake-ollama';
import { configure, fromTemplate, onLoopback } from './using';

/** A row costs 1.5 cents, so 500 cost $7.50. */
const price = { inputUsdPerMillion: 30, outputUsdPerMillion: 30 };
const TOKENS = { prompt_eval_count: 400, eval_count: 100 };
const companyIn = ({ last }) => /Company (\d+)/.exec(last.content)[1];

describeOnSqlite('scheduled lead enrichment', (fresh) => {
  const suite = useApp(onLoopback(fresh));

  async function setUp(paths, before = async (_company): Promise<unknown> => undefined) {
    const api = await suite.app.workspace();
    const model = await fakeOllama(
      async (chat) => (await before(companyIn(chat))) ?? { Industry: 'Baking', Summary: `About ${companyIn(chat)}` },
      TOKENS,
    );
    const web = await serve(({ url }, response) =>
      response
        .writeHead(url === '/gone' ? 404 : 200, { 'content-type': 'text/plain' })
        .end(`Company ${url.slice(1)} bakes.`),
    );
    const rows = paths.map((path, at) => [at + 1, `${web.url}/${path}`]);
    const Leads = [['Id', 'Website', 'Industry', 'Summary', 'Status'], ...rows];
    const sheets = await fakeSheets({ Leads });
    await api.ok('PUT', '/credentials/GOOGLE', sheets.credential);
    const job = await fromTemplate(
      api,
      'lead-enrichment',
      { ...model.config, price },
      { sheet: 'book', google: 'GOOGLE' },
    );
    await configure(api, job.workflowId, 'google-sheets', { baseUrl: sheets.url });
    return { api, model, job, filled: () => Leads.slice(1).map((row) => row.slice(2)) };
  }

  it.each(['a resume', 'the next tick'])(
    'stops 500 rows within five dollars, and after a raise %s pays for no row twice',
    async (way) => {
      const companies = Array.from({ length: 500 }, (_, at) => `${at}`);
      const { api, model, job, filled } = await setUp(companies);
      const cap = `/caps/${job.workflowId}`;
      await configure(api, job.workflowId, 'schedule', { by: 'interval', every: 1, unit: 'seconds' });
      const channel = await job.publish();
      const switchOn = (enabled) => api.ok('PUT', `/channels/${channel.id}`, { enabled });
      const first = await until(async () => (await job.runs())[0], 'the first tick');
      await switchOn(false);

      expect(await api.settled(first)).toMatchObject({ status: 'failed', error: { code: 'CAP_REACHED' } });
      const paid = model.chats.length;
      expect(await api.ok('GET', cap)).toMatchObject({
        usd: 5,
        reached: true,
        used: { usd: expect.closeTo(paid * 0.015) },
      });
      expect(paid * 0.015).toSatisfy((usd) => usd > 4.8 && usd <= 5);
      expect(filled().filter((row) => row.length > 0)).toHaveLength(paid - (paid % 25));

      await api.ok('PUT', cap, { usd: 10 });
      await (way === 'a resume' ? api.ok('POST', `${cap}/resume`) : switchOn(true));
      await until(async () => (await job.runs()).some(({ status }) => status === 'succeeded'), 'the rest', 40_000);
      await switchOn(false);
      expect(model.chats.map(companyIn)).toEqual(companies);
      expect(filled()).toEqual(companies.map((company) => ['Baking', `About ${company}`, 'Done']));
      expect((await api.ok('GET', '/usage')).costUsd).toBeCloseTo(7.5);
    },
    90_000,
  );

  const SIX = ['1', '2', '3', '4', '5', '6'];
  const enriched = (companies) => companies.map((company) => ['Baking', `About ${company}`, 'Done']);

  it.each(['tick resume', 'resume tick', 'tick+resume', 'tick+tick+resume', 'stop resume', 'stop tick resume'])(
    'pays for no row twice when a stop at the cap is followed by: %s',
    async (order) => {
      const { api, model, job, filled } = await setUp(SIX);
      await configure(api, job.workflowId, 'ai-model', { maxTokens: 100 });
      await job.publish();
      const raiseTo = (usd) => api.ok('PUT', `/caps/${job.workflowId}`, { usd });
      const stopped = [];
      async function stopAt(usd) {
        const paid = model.chats.length;
        await raiseTo(usd);
        stopped.push(await api.run(job.workflowId));
        expect([stopped.at(-1).error.code, model.chats.length > paid]).toEqual(['CAP_REACHED', true]);
        await raiseTo(5);
      }
      async function resume({ id }) {
        await api.ok('POST', `/runs/${id}/resume`);
        await api.settled({ id });
      }
      const ways = {
        stop: () => stopAt(0.1),
        tick: () => api.run(job.workflowId),
        resume: () => Promise.all(stopped.map(resume)),
      };
      await stopAt(0.07);
      for (const together of order.split(' ')) await Promise.all(together.split('+').map((way) => ways[way]()));

      expect((await job.runs()).filter(({ status }) => status !== 'succeeded')).toEqual([]);
      expect(model.chats.map(companyIn)).toEqual(SIX);
      expect(filled()).toEqual(enriched(SIX));
      expect((await api.ok('GET', '/usage')).costUsd).toBeCloseTo(0.09, 5);
    },
  );

  it('lets a second run wait for the row that the first is paying for, and take it over if the first is cancelled', async () => {
    let answer;
    const answered = new Promise((resolve) => {
      answer = resolve;
    });
    const { api, model, job, filled } = await setUp(['1', '2'], () => answered);
    await job.publish();
    const begin = () => api.ok('POST', `/workflows/${job.workflowId}/runs`, { input: {} });
    const runs = [await begin()];
    await until(() => model.chats.length, 'the first call');
    runs.push(await begin(), await begin());
    const isDescribing = async ({ id }) =>
      (await api.ok('GET', `/runs/${id}/steps`)).items.some(({ node }) => node === 'profile');
    for (const run of runs) await until(() => isDescribing(run), 'each run to reach the row');
    const [first, second, third] = runs;
    expect(model.chats).toHaveLength(1);

    for (const { id } of [third, first]) await api.ok('POST', `/runs/${id}/cancel`);
    answer();
    expect((await api.settled(second)).status).toBe('succeeded');
    expect([model.chats.map(companyIn), filled()]).toEqual([['1', '1', '2'], enriched(['1', '2'])]);
  });

  it('stops and marks no row while its model is down, and marks only a row that the model cannot describe', async () => {
    let isDown = true;
    const replies = { 2: () => isDown && { status: 503 }, 3: () => 'No JSON' };
    const { api, job, filled } = await setUp(['1', '2', '3'], (company) => replies[company]?.() || undefined);
    await job.publish();
    const run = await api.run(job.workflowId);
    expect([run.error.code, filled()]).toEqual(['MODEL_ERROR', [[], [], []]]);

    isDown = false;
    await api.ok('POST', `/runs/${run.id}/resume`);
    expect((await api.settled(run)).status).toBe('succeeded');
    expect(filled()).toEqual([...enriched(['1', '2']), [undefined, undefined, expect.stringContaining('not JSON')]]);
  });

  it('spends nothing and spoils no row while the price of its model is unknown', async () => {
    const { api, model, job, filled } = await setUp(['1', '2']);
    await configure(api, job.workflowId, 'ai-model', { provider: 'generic-url', price: undefined });
    await job.publish();
    expect((await api.run(job.workflowId)).error).toMatchObject({ code: 'CAP_NEEDS_PRICE' });
    expect([model.calls, filled()]).toEqual([[], [[], []]]);
  });

  it('pays once for a website that two leads share, marks one that is gone, and then has nothing to do', async () => {
    const { api, model, job, filled } = await setUp(['1', 'gone', '1']);
    await job.publish();
    expect((await api.run(job.workflowId)).output).toEqual({ text: 'Looked at 3 leads.' });
    const done = ['Baking', 'About 1', 'Done'];
    expect(filled()).toEqual([done, [undefined, undefined, expect.stringContaining('404')], done]);
    expect((await api.run(job.workflowId)).output).toEqual({ text: 'Looked at 0 leads.' });
    expect(model.chats).toHaveLength(1);
  });
});
