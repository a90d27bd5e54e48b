// What callers are told while the database cannot serve them, and what is left of it afterwards.
import { randomBytes, randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { client } from '@/tests/support/client';
import { ask, line } from '@/tests/support/flows';
import { until } from '@/tests/support/until';
import { attempt } from './callers';
import type { Scene } from './faults';

const BULK_BYTES = 48 * 1024;
const FULL_WITHIN_MS = 30_000;

function expectRefusal({ report }: Scene, what: string, answer: Awaited<ReturnType<typeof attempt>>): void {
  if (answer?.status === 503 && answer.body.error.code === 'DATABASE_UNAVAILABLE')
    report.count('outages: requests refused with 503');
  else report.breach('wrong answers to callers', `${what} in an outage got ${JSON.stringify(answer) ?? 'no answer'}`);
}

/** The answer of a server that has its database back. */
async function read({ bystander }: Scene, path: string) {
  const ask = () => attempt(bystander, 'GET', path).then((answer) => answer?.status === 200 && answer.body);
  return until(ask, 'the database to be back', 60_000);
}

/** A run that waits for an approval that nobody gives. */
export async function parkRun(bystander: Scene['bystander']) {
  const run = await bystander.runOnce(line([ask('ask')]));
  const [approval] = await bystander.approvals(run);
  return { runId: run.id as string, approvalId: approval.id as string };
}

/** Asks each server to read and to change things while `outage` has the database down. The audit finds stray runs. */
export async function probeOutage(scene: Scene, outage: (meanwhile: () => Promise<void>) => Promise<void>) {
  const { installation, bystander, parked, report } = scene;
  const [run, approval] = [`/runs/${parked.runId}`, `/approvals/${parked.approvalId}`];
  const state = () => Promise.all([run, approval, '/variables', '/workflows'].map((path) => read(scene, path)));
  const requests: [string, string, unknown?][] = [
    ['POST', `/workflows/${bystander.workflows.writes}/runs?wait=1`, {}],
    ['POST', `/workflows/${bystander.workflows.writes}/runs`, {}],
    ['POST', `${approval}/decision`, { decision: 'approve' }],
    ['POST', `${run}/cancel`],
    ['POST', '/workflows', line([])],
    ['PUT', '/variables/probe', { type: 'text', value: randomUUID() }],
    ['GET', run],
  ];
  const before = await state();
  await outage(async () => {
    for (const server of installation.servers) {
      const direct = client(() => server.url, bystander.headers);
      for (const request of requests)
        expectRefusal(scene, request.slice(0, 2).join(' '), await attempt(direct, ...request));
    }
  });
  const after = await state();
  if (!isDeepStrictEqual(after, before))
    report.breach('things half done', `refused requests left ${JSON.stringify(after)}`);
}

/** A database has some room in hand, so bulky runs are started until one is refused. Those before it must all end well. */
export async function probeFullDisk(scene: Scene, fill: () => Promise<void>): Promise<void> {
  const { bystander, callers, report } = scene;
  const path = `/workflows/${bystander.workflows.writes}/runs`;
  for (const end = Date.now() + FULL_WITHIN_MS; Date.now() < end; ) {
    await fill();
    const answer = await attempt(bystander, 'POST', path, { input: { bulk: randomBytes(BULK_BYTES).toString('hex') } });
    if (answer?.status !== 200) return expectRefusal(scene, 'a run', answer);
    callers.accepted.set(answer.body.id, { tenant: bystander, kind: 'writes', seconds: 0 });
    report.count('runs: accepted besides, while the disk filled');
  }
  throw new Error('The disk is full, and the database has not noticed.');
}
