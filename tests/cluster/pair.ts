// Two servers on one database, and a stand-in for Inngest that runs the real durable function.
import { onTestFinished } from 'vitest';
import { followRun, RUN_DUE, toEvent } from '@/inngest/follow-run';
import { ClusterDriver } from '@/lib/runtime/cluster/driver';
import { startApp } from '../support/app';

export const INNGEST_SETTINGS = {
  INNGEST_EVENT_KEY: 'events',
  INNGEST_SIGNING_KEY: 'ab'.repeat(32),
  INNGEST_SERVE_ORIGIN: 'http://127.0.0.1:1',
};

/** Like the real one, it forgets an event that no function is waiting for at that moment. */
function standIn() {
  const inngest = { received: [], results: [], waits: new Set(), alive: 0, losing: false, worker: undefined, send };
  const step = (runId) => ({
    run: async (_, work) => inngest.results[inngest.results.push(await work()) - 1],
    sendEvent: (_, event) => deliver(event),
    waitForEvent: (_, { event, timeout }) =>
      new Promise((resolve) => {
        const timer = setTimeout(() => wait.end(), Number.parseInt(timeout, 10) * 1000).unref();
        const wait = { event, runId, end: () => inngest.waits.delete(wait) && resolve(clearTimeout(timer)) };
        inngest.waits.add(wait);
      }),
  });
  function deliver({ name, data }) {
    for (const wait of inngest.waits) if (wait.event === name && wait.runId === data.runId) wait.end();
    if (name !== RUN_DUE) return;
    inngest.alive++;
    followRun(data, step(data.runId), inngest.worker)
      .catch(() => {})
      .finally(() => inngest.alive--);
  }
  async function send(wakeUps) {
    inngest.received.push(...wakeUps);
    if (!inngest.losing) for (const wakeUp of wakeUps) deliver(toEvent(wakeUp));
  }
  return inngest;
}

/** Inngest's work goes to the second server. `here` and `there` call the first and the second with one key. */
export async function pair(fresh, { sliceMs = undefined } = {}) {
  const env = { ...(await fresh()), ...INNGEST_SETTINGS, MILLRACE_ALLOW_HOSTS: '127.0.0.1' };
  const inngest = standIn();
  const start = async () => {
    const app = await startApp(env, ({ database }) => {
      inngest.worker = new ClusterDriver(database, { send: inngest.send, register: async () => {} }, sliceMs);
      return { driver: inngest.worker, path: '/api/inngest', handle: async () => new Response() };
    });
    onTestFinished(() => app.stop());
    return app;
  };
  const [first, second] = [await start(), await start()];
  const here = await first.workspace();
  return { env, inngest, first, second, here, there: second.as({ authorization: `Bearer ${here.apiKey}` }) };
}
