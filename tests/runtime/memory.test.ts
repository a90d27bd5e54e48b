import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { line, node, set } from '../support/flows';
import { latch, outputOf, scenario, service } from '../support/scenario';
import { until } from '../support/until';

const BYTES = 15 * 2 ** 20;
const SLOW = { timeout: 120_000 };
const input = { text: 'x'.repeat(BYTES) };
const fitting = (limit) => Math.floor(limit / BYTES) + 1;
const times = (length, make) => Promise.all(Array.from({ length }, make));

/** A service that holds each call until the gate of that moment opens. */
async function gated() {
  const state = { gate: latch() };
  return Object.assign(state, await service(() => state.gate.then(() => ({}))));
}

describeOnBothDatabases('memory', (fresh) => {
  test('large runs take turns in memory, also after a restart', SLOW, async () => {
    const { api, app } = await scenario(fresh);
    const target = await gated();
    const call = (id) => node(id, 'http', { url: target.url });
    const id = await api.publish(line([call('a'), call('b'), set('c', '{{ begin.text.length }}')]));
    const room = fitting(LIMITS.activeRunBytes);
    const runs = [];
    for (let count = 0; count < room + 2; count++) runs.push(await api.begin(id, input));
    expect(runs.map(({ status }) => status)).toEqual([...Array(room).fill('running'), 'queued', 'queued']);
    expect(outputOf(await api.runOnce(line([set('a', 'small')])))).toBe('small');

    const first = target.gate;
    await until(() => target.calls.length === room, 'the first calls');
    target.gate = latch();
    const restarted = app.restart();
    await until(() => app.server.runtime.executions.stopping, 'the stop');
    first.open();
    await restarted;
    await until(() => target.calls.length === 2 * room, 'the calls after the restart');
    expect(app.server.runtime.executions.places.lineLength(api.id)).toBe(2);

    target.gate.open();
    for (const run of runs) expect(outputOf(await api.settled(run))).toBe(BYTES);
    expect(target.calls).toHaveLength(2 * runs.length);
  });
});

describeOnSqlite('memory', (fresh) => {
  test('runs that outgrow their share go back in line, and end with each step done once', SLOW, async () => {
    const { api, app } = await scenario(fresh);
    const target = await gated();
    const grow = set('text', `{{ sys.runId + 'x'.repeat(${BYTES}) }}`);
    const call = (id) => node(id, 'http', { method: 'POST', url: target.url, body: {} });
    const id = await api.publish(line([grow, call('a'), call('b'), set('c', '{{ text.endsWith("x") }}')]));
    const room = fitting(2 * LIMITS.activeRunBytes);
    const runs = await times(room + 3, () => api.begin(id));
    const { executions } = app.server.runtime;
    const inLine = () => executions.places.lineLength(api.id);
    await until(() => target.calls.length + inLine() === runs.length, 'the runs to grow');
    // As the next sweep would.
    executions.tend();
    executions.shed();
    const first = target.gate;
    target.gate = latch();
    first.open();
    await until(() => inLine() > 0, 'a run to make way');

    target.gate.open();
    for (const run of runs) expect(outputOf(await api.settled(run))).toBe(true);
    expect(target.calls).toHaveLength(2 * runs.length);
  });

  test('a request past the bound on unanswered bodies is refused, until some are answered', SLOW, async () => {
    const { api } = await scenario(fresh);
    const target = await gated();
    const id = await api.publish(line([node('a', 'http', { url: target.url }), set('b', 1)]));
    const send = () => api.request('POST', `/workflows/${id}/runs?wait=60`, { input });
    const answers = Array.from({ length: fitting(LIMITS.heldRequestBytes) + 1 }, send);
    const { status, body } = await Promise.race(answers);
    expect([status, body.error.code]).toEqual([429, 'TOO_MANY_REQUESTS']);
    target.gate.open();
    const refused = (await Promise.all(answers)).filter((answer) => answer.status === 429);
    expect([refused.length, outputOf((await send()).body)]).toEqual([1, 1]);
  });

  test('bodies that wait behind each other on a connection are let go when it breaks', SLOW, async () => {
    const { api, app } = await scenario(fresh);
    const target = await gated();
    const id = await api.publish(line([node('a', 'http', { url: target.url }), set('b', 1)]));
    const body = JSON.stringify({ input });
    const head = `POST /api/v1/workflows/${id}/runs?wait=60 HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${api.apiKey}`;
    const socket = connect(Number(new URL(app.server.url).port), '127.0.0.1');
    const room = fitting(LIMITS.heldRequestBytes);
    for (let sent = 0; sent < room; sent++) socket.write(`${head}\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
    await until(() => target.calls.length === room, 'the runs to begin', 60_000);
    socket.destroy();
    const answers = await times(2, () => api.request('POST', `/workflows/${id}/runs?wait=1`, { input }));
    expect(answers.map(({ status }) => status)).toEqual([200, 200]);
    target.gate.open();
  });
});
