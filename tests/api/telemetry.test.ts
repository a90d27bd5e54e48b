import { expect, test } from 'vitest';
import { add, agent, callsOnce } from '../support/agent';
import { describeOnBothDatabases } from '../support/database';
import { ask, flow, line, node, set, withModel } from '../support/flows';
import { latch, outputOf, scenario, service } from '../support/scenario';

const TOKEN = 't'.repeat(32);
const PRICE = { inputUsdPerMillion: 1, outputUsdPerMillion: 2 };

async function adding() {
  const model = await callsOnce(['add', { a: 1, b: 2 }]);
  return { ...model.config, price: PRICE };
}

describeOnBothDatabases('telemetry', (fresh) => {
  test('metrics need their token, and count runs, tokens and cost', async () => {
    const { app, api } = await scenario(fresh, { MILLRACE_METRICS_TOKEN: TOKEN });
    outputOf(await api.runOnce(withModel(agent({ tools: [add] }), await adding())));
    await api.runOnce(line([set('a', '{{ $json.missing }}')]));
    const scrape = (token) => fetch(`${app.server.url}/api/metrics`, { headers: { authorization: `Bearer ${token}` } });
    expect((await scrape(api.apiKey)).status).toBe(401);
    expect((await (await scrape(TOKEN)).text()).split('\n')).toEqual(
      expect.arrayContaining([
        'millrace_run_duration_seconds_count{trigger="api",status="succeeded"} 1',
        'millrace_run_duration_seconds_count{trigger="api",status="failed"} 1',
        'millrace_tokens_total{provider="generic-url",direction="input"} 20',
        'millrace_cost_usd_total{provider="generic-url"} 0.00004',
        'millrace_database_up 1',
        'millrace_runs_due 0',
      ]),
    );
  });

  test('without a token no metrics are served, and a server is live while it is not ready', async () => {
    const { app } = await scenario(fresh);
    const status = async (path) => (await fetch(app.server.url + path)).status;
    expect([await status('/api/metrics'), await status('/api/health')]).toEqual([404, 200]);
    const { sql } = app.server.platform.database;
    const { query } = sql;
    const outage = latch();
    sql.query = (...request) => outage.then(() => query(...request));
    const whileSilent = [await status('/api/health'), await status('/api/health/live')];
    outage.open();
    expect(whileSilent).toEqual([503, 200]);
  });

  test('a run is one trace across a restart, in the GenAI conventions, with none of its data', async ({
    onTestFinished,
  }) => {
    const collector = await service();
    process.env.OTEL_EXPORTER_OTLP_ENDPOINT = collector.url;
    onTestFinished(() => void delete process.env.OTEL_EXPORTER_OTLP_ENDPOINT);
    const { app, api } = await scenario(fresh, { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url });
    const nodes = [agent({ tools: [add] }), node('llm', 'ai-model', await adding()), ask('ask')];
    const run = await api.runOnce(flow(nodes, 'begin>agent llm>agent@model agent>ask'), { message: 'confidential' });
    await app.restart();
    outputOf(await api.decide(run, 'approve'));
    await app.stop();

    const spans = collector.calls.flatMap(({ text }) => JSON.parse(text).resourceSpans[0].scopeSpans[0].spans);
    const nameOf = (id) => spans.find(({ spanId }) => spanId === id)?.name;
    expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
    expect(spans.map(({ name, parentSpanId }) => [name, nameOf(parentSpanId)])).toEqual(
      expect.arrayContaining([
        ['invoke_workflow Flow', undefined],
        ['invoke_agent agent', 'invoke_workflow Flow'],
        ['chat a', 'invoke_agent agent'],
        ['execute_tool add', 'invoke_agent agent'],
        ['step ask', 'invoke_workflow Flow'],
      ]),
    );
    expect(spans.find(({ name }) => name === 'chat a').attributes).toContainEqual({
      key: 'gen_ai.usage.input_tokens',
      value: { intValue: 10 },
    });
    expect(JSON.stringify(spans)).not.toContain('confidential');
  });
});
