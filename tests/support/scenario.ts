import { expect, onTestFinished } from 'vitest';
import { startApp } from './app';
import { sendJson, serve } from './loopback';

/** A promise with its `open`, to hold a service's answer until the test is ready. */
export function latch() {
  let open;
  const promise = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(promise, { open });
}

export function outputOf(run) {
  expect([run.status, run.error]).toEqual(['succeeded', null]);
  return run.output;
}

export function errorOf(run) {
  expect(run.status).toBe('failed');
  return run.error;
}

/** A new installation with one workspace, for one test. It may reach 127.0.0.1, where the test's services listen. */
export async function scenario(fresh, settings = {}) {
  const env = { ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1', ...settings };
  const app = await startApp(env);
  onTestFinished(() => app.stop());
  return { app, env, api: await app.workspace() };
}

/** `script(call, count)` gives `{status, body, headers}`, or `'hang up'`. */
export function service(script = () => ({})) {
  return serve(async (call, response, count) => {
    const answer = await script(call, count);
    if (answer === 'hang up') response.destroy();
    else sendJson(response, answer.body ?? { ok: true }, answer.status, answer.headers);
  });
}

/** Reads a run's events until its stream ends or `isEnough` says so. */
export async function readEvents(api, run, { after, isEnough = () => false } = {}) {
  const answer = await api.send('GET', `/runs/${run.id}/events`, undefined, after ? { 'last-event-id': after } : {});
  const events = [];
  let rest = '';
  for await (const text of answer.body.pipeThrough(new TextDecoderStream())) {
    const blocks = (rest + text).split('\n\n');
    rest = blocks.pop();
    for (const block of blocks) {
      const { event, id, data } = Object.fromEntries(
        block.split('\n').map((row) => /^(\w+): (.*)$/s.exec(row).slice(1)),
      );
      events.push({ event, id, data: JSON.parse(data) });
      if (isEnough(events.at(-1))) return events;
    }
  }
  return events;
}
