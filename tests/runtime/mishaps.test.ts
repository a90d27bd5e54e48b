import { expect, onTestFinished, test, vi } from 'vitest';
import { Plan } from '@/lib/engine/plan';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { LEASE_MS } from '@/lib/runtime/lease';
import { oldServer, using } from '../mcp/servers';
import { agent, callsOnce, scriptedModel } from '../support/agent';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { ask, flow, get, line, node, post, set, withModel } from '../support/flows';
import { serve } from '../support/loopback';
import { errorOf, outputOf, scenario, service } from '../support/scenario';

const outage = (code) => new MillraceError(code, 'It is down.', { transient: true });
const numbers = (length) => Array.from({ length }, (_, n) => n);

describeOnBothDatabases('mishaps inside the server', (fresh) => {
  test('a write whose answer could not be kept is not sent again by a retry or a resume', async () => {
    const { api, app } = await scenario(fresh);
    vi.spyOn(app.server.platform.files, 'put').mockRejectedValue(outage('FILE_STORE_UNAVAILABLE'));
    const answers = [
      [{ 'content-type': 'application/pdf' }, 'receipt'],
      [{ 'content-length': LIMITS.responseBytes + 1 }, 'receipt'],
      [{ 'content-type': 'application/json' }, `[${'{},'.repeat(LIMITS.jsonContainers)}{}]`],
    ];
    for (const [headers, body] of answers) {
      const target = await serve((_, response) => response.writeHead(200, headers).end(body));
      const run = await api.runOnce(line([post('pay', target, {}, { onError: { retries: 1 } })]));
      await api.ok('POST', `/runs/${run.id}/resume?wait=20`);
      expect([errorOf(run).code, target.calls.length]).toEqual(['OUTCOME_UNKNOWN', 1]);
    }
  });

  test('a write that fails at its second page is not sent again by a retry or a resume', async () => {
    const { api } = await scenario(fresh);
    const target = await serve((_, response) =>
      target.calls.length % 2 === 1
        ? response.writeHead(200, { 'content-type': 'application/json' }).end('[1]')
        : response.writeHead(503).end(),
    );
    const config = { method: 'POST', url: target.url, pagination: { by: 'page', parameter: 'p' } };
    const run = await api.runOnce(line([node('claim', 'http', config, { onError: { retries: 1 } })]));
    await api.ok('POST', `/runs/${run.id}/resume?wait=20`);
    expect([errorOf(run).code, target.calls.length]).toEqual(['OUTCOME_UNKNOWN', 2]);
    expect(errorOf(run).message).toMatch(/Page 2: .* answered 503/);
  });

  test('a step that meets an outage of the database waits it out, and its error policy hears nothing', async () => {
    const { api, app } = await scenario(fresh);
    const target = await service(() => ({ body: 'real' }));
    await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: 'opensesame' });
    const config = { url: target.url, headers: { key: '${credential.KEY}' } };
    const id = await api.publish(line([node('read', 'http', config, { onError: { then: 'stand-in' } })]));
    const load = vi.spyOn(app.server.platform.keys.vault, 'load');
    await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: 'another' });
    load.mockRejectedValueOnce(outage('DATABASE_UNAVAILABLE'));
    expect(outputOf(await api.run(id))).toMatchObject({ body: 'real' });

    await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: 'a third' });
    load.mockRejectedValue(outage('DATABASE_UNAVAILABLE'));
    const steps = await api.steps(await api.run(id));
    expect(steps.at(-1).error.code).toBe('DATABASE_UNAVAILABLE');
  });

  test('a question whose time runs out during an outage of the database times out as soon as that is over', async () => {
    const { api, app } = await scenario(fresh);
    const { approvals } = app.server.services.workspace(api.id);
    const expire = vi.spyOn(approvals, 'expire').mockRejectedValueOnce(outage('DATABASE_UNAVAILABLE'));
    const run = await api.runOnce(line([ask('ok', { timeoutSeconds: 0.05 })]));
    await until(async () => (await api.settled(run)).status === 'succeeded', 'the timeout', LEASE_MS / 2);
    expect(expire).toHaveBeenCalledTimes(2);
  });

  test('a run whose version no longer compiles ends, says why, and goes on once it compiles again', async () => {
    const { api, app } = await scenario(fresh);
    const id = await api.publish(flow([ask('ok'), set('done', 1)], 'begin>ok ok.approved>done'));
    const [decided, cancelled] = [await api.run(id), await api.run(id)];
    async function upgrade(from, to) {
      const sql = 'UPDATE "Version" SET "file" = REPLACE("file", ?, ?)';
      await app.server.platform.database.sql.transact([{ sql, params: [from, to] }]);
      await app.restart();
    }
    await upgrade('"set"', '"retired"');
    expect(errorOf(await api.decide(decided, 'approve')).message).toContain('cannot run on this release');
    expect((await api.ok('POST', `/runs/${cancelled.id}/cancel`)).status).toBe('cancelled');
    expect(await api.approvals(cancelled)).toEqual([]);
    expect((await api.ok('POST', `/runs/${decided.id}/resume`)).status).toBe('failed');
    expect(await app.server.platform.database.sql.query('SELECT 1 FROM "Signal"', [])).toEqual([]);

    await upgrade('"retired"', '"set"');
    await api.ok('POST', `/runs/${decided.id}/resume?wait=20`);
    expect(outputOf(await api.decide(decided, 'approve'))).toBe(1);
  });

  test('an MCP write stays home if the process froze past its lease while the session was checked', async () => {
    const { api } = await scenario(fresh, { MILLRACE_LOG_LEVEL: 'silent' });
    const { now } = Date;
    onTestFinished(() => void vi.restoreAllMocks());
    const server = await oldServer({
      ping() {
        vi.spyOn(Date, 'now').mockImplementation(() => now() + LEASE_MS + 1);
        return {};
      },
    });
    const run = await api.runOnce(using({ url: server.url, tool: 'pay' }));
    expect(server.received('tools/call')).toEqual([]);
    expect(await api.approvals(run)).toMatchObject([{ kind: 'outcome-unknown' }]);
  });

  test('a fault in the planner fails its run, which is neither left waiting nor tried for good', async () => {
    const { api } = await scenario(fresh, { MILLRACE_LOG_LEVEL: 'silent' });
    const target = await service();
    const { finish } = Plan.prototype;
    const spy = vi.spyOn(Plan.prototype, 'finish').mockImplementation(function (task, ...rest) {
      if (task.node.id !== 'last') return finish.call(this, task, ...rest);
      task.open = false;
      throw new RangeError('Invalid string length');
    });
    onTestFinished(() => spy.mockRestore());
    for (const last of [get('last', target), set('last', 1)]) {
      const run = await api.ok(
        'POST',
        `/workflows/${await api.publish(line([get('a', target), last]))}/runs?wait=3`,
        {},
      );
      expect(errorOf(run).code).toBe('INTERNAL_ERROR');
    }
  });
});

describeOnBothDatabases('work that would swamp the server', (fresh) => {
  test('Message blocks that add up to more than a value can hold fail their loop', async () => {
    const { api } = await scenario(fresh);
    const inside = { parent: 'each' };
    const file = flow(
      [
        node('each', 'for-each', { items: numbers(600) }),
        node('say', 'message', { text: '{{ begin.page }}' }, inside),
        set('done', 1, inside),
      ],
      'begin>each say>done',
    );
    const run = await api.runOnce(file, { page: 'x'.repeat(2 ** 20) });
    expect(errorOf(run)).toMatchObject({ code: 'VALUE_TOO_LARGE', node: 'each' });
  });

  test("a sub-workflow's result may be as large as any value", async () => {
    const { api } = await scenario(fresh);
    const child = await api.publish(line([set('copies', Array(20).fill('{{ begin.page }}'))]));
    const call = node('sub', 'call-workflow', { workflow: child, input: '{{ begin }}' });
    const run = await api.runOnce(line([call, set('count', '{{ sub.length }}')]), { page: 'x'.repeat(2 ** 20) });
    expect(outputOf(run)).toBe(20);
  });

  test('a Wait until a time beyond the longest pause is refused', async () => {
    const { api } = await scenario(fresh);
    const run = await api.runOnce(line([node('rest', 'wait', { until: '9999-12-31T23:59:59-12:00' })]));
    expect(errorOf(run).code).toBe('INVALID_PARAMETER');
  });

  test("an agent's own rounds count towards what a run may store", async () => {
    const { api } = await scenario(fresh);
    const limit = vi.spyOn(LIMITS, 'runBytes', 'get').mockReturnValue(2 ** 20);
    onTestFinished(() => limit.mockRestore());
    const model = await scriptedModel(() => ({ calls: [['unknown', { text: 'x'.repeat(2 ** 18) }]] }));
    expect(errorOf(await api.runOnce(withModel(agent({}), model.config))).code).toBe('RUN_TOO_LARGE');
  });

  test('a reply with more tool calls than the limit fails its agent, and none is made', async () => {
    const { api } = await scenario(fresh);
    const model = await callsOnce(...numbers(LIMITS.toolCallsPerReply + 1).map(() => ['add', {}]));
    const run = await api.runOnce(withModel(agent({}), model.config));
    expect([errorOf(run).code, model.requests.length]).toEqual(['TOO_MANY_TOOL_CALLS', 1]);
  });
});
