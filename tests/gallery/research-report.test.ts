import { expect, it } from 'vitest';
import { useApp } from '../api/suite';
import { describeOnSqlite } from '../support/database';
import { fakeSlack } from '../support/fake-slack';
import { serve } from '../support/loopback';
import { fakeOllama } from './fake-ollama';
import { configure, fromTemplate, onLoopback } from './using';

const PAGES = {
  '/wheels': 'Overshot wheels are efficient.',
  '/stones': 'Millstones need dressing.',
  '/races': 'A race carries water.',
};

function answer({ system, last, tools }) {
  if (last.role === 'tool') return last.content;
  if (tools) return { calls: [[tools[0].function.name, { topic: 'Mills', urls: last.content.split(' ') }]] };
  return system.startsWith('Summarise') ? `In short: ${last.content.split('\n').at(-1)}` : `Report. ${last.content}`;
}

describeOnSqlite('the research report', (fresh) => {
  const suite = useApp(onLoopback(fresh));

  it("scrapes several pages, summarises each and posts the result, as an agent's tool", async () => {
    const { api } = suite;
    const [model, slack] = [await fakeOllama(answer), await fakeSlack()];
    const web = await serve(({ url }, response) =>
      response
        .writeHead(PAGES[url] ? 200 : 404, { 'content-type': 'text/html' })
        .end(`<html><body><p>${PAGES[url]}</p></body></html>`),
    );
    await api.ok('PUT', '/credentials/SLACK', slack.credential);
    const job = await fromTemplate(api, 'research-report', model.config, { slack: 'SLACK', channel: '#support' });
    await configure(api, job.toolId, 'slack', { baseUrl: slack.url });
    await api.ok('POST', `/workflows/${job.toolId}/publish`);
    await job.publish();
    const ask = (...paths) => api.run(job.workflowId, { message: paths.map((path) => web.url + path).join(' ') });

    const run = await ask('/wheels', '/gone', '/stones', '/races');
    expect([run.status, slack.messages]).toEqual(['waiting', []]);
    const { output } = await api.decide(run, 'approve');
    const report = [
      'Report. Topic: Mills',
      '[1] In short: Overshot wheels are efficient.',
      '[3] In short: Millstones need dressing.',
      '[4] In short: A race carries water.',
      `Sources\n[1] ${web.url}/wheels\n[2] ${web.url}/gone (could not be read)\n[3] ${web.url}/stones\n[4] ${web.url}/races`,
    ].join('\n\n');
    expect(slack.messages).toMatchObject([{ text: report }]);
    expect(output).toMatchObject({
      reply: report,
      toolCalls: [{ name: 'write_a_research_report', status: 'succeeded' }],
    });

    expect((await api.decide(await ask('/gone'), 'approve')).output.reply).toMatch(/^Nothing was posted.*404/);
    expect(slack.messages).toHaveLength(1);
  }, 30_000);
});
