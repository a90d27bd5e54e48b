import { setTimeout as sleep } from 'node:timers/promises';
import { MillraceError } from '@/lib/errors';
import { parseJson } from '@/lib/json';
import { meets, passRateOf } from '@/lib/pass-rate';
import type { Page } from '@/lib/services/paging';
import type { ResultView, TestSetView, TrialView } from '@/lib/services/test-sets/schema';
import { pushed } from './push';
import { type Access, needWorkflow, type Server, serverAt } from './server';

const POLL_MS = 250;

interface Options extends Access {
  published?: string;
  model?: string;
  passRate?: string;
  replay?: string;
  timeout: string;
  force?: boolean;
}

const invalid = (message: string) => new MillraceError('INVALID_REQUEST', message);

function numberOf(option: string, text: string | undefined, most = Number.POSITIVE_INFINITY): number | undefined {
  if (text === undefined) return undefined;
  if (Number(text) > 0 && Number(text) <= most) return Number(text);
  throw invalid(`--${option}: Give a number above 0${Number.isFinite(most) ? `, and at most ${most}` : ''}.`);
}

async function workflowOf(target: string, server: Server, force: boolean | undefined): Promise<string> {
  if (target.endsWith('.json')) for await (const { id } of pushed([target], server, force)) return id;
  return needWorkflow(await server.workflows(), target).id;
}

async function printFailures(server: Server, trialId: string): Promise<void> {
  for (let before: string | null = ''; before !== null; ) {
    const page: Page<ResultView> = await server.call('GET', `/trials/${trialId}/results?failed=true&before=${before}`);
    for (const { name, reasons = [], answer, runId } of page.items) {
      const lines = [`✗ ${name}`, ...reasons, ...(runId ? [`Got ${JSON.stringify(answer)} in ${runId}`] : [])];
      // Names and answers are other people's text, and a terminal obeys control characters.
      console.log(lines.map((line) => line.replace(/\p{Cc}/gu, ' ')).join('\n    '));
    }
    before = page.next;
  }
}

export async function test(target: string, options: Options): Promise<void> {
  const server = serverAt(options);
  const [version, runs] = [numberOf('published', options.published), numberOf('replay', options.replay)];
  const wanted = numberOf('pass-rate', options.passRate, 100);
  const deadline = Date.now() + (numberOf('timeout', options.timeout) ?? 0) * 1000;
  const model = options.model && parseJson(options.model);
  if (options.model !== undefined && !model) throw invalid("--model: Give an AI Model node's config, as JSON.");
  if (runs && (version || model)) throw invalid('--replay is always of the draft. Leave out --published and --model.');

  const path = `/workflows/${await workflowOf(target, server, options.force)}`;
  const required = runs ? null : (await server.call<TestSetView>('GET', `${path}/test-set`)).requiredPassRate;
  let trial = await (runs
    ? server.call<TrialView>('POST', `${path}/replays`, { runs })
    : server.call<TrialView>('POST', `${path}/trials`, { version, model }));
  console.error(`Trial ${trial.id}`);
  while (trial.status === 'running') {
    if (Date.now() >= deadline)
      throw new MillraceError('RUN_PENDING', `${trial.done} of ${trial.total} are done, and the rest go on.`);
    await sleep(POLL_MS);
    trial = await server.poll(`/trials/${trial.id}`, trial);
  }
  await printFailures(server, trial.id);
  if (trial.status !== 'finished')
    throw new MillraceError('TESTS_NOT_PASSED', `The trial was ${trial.status}. ${trial.error ?? ''}`.trim());

  const cost = trial.costUsd === null ? 'an unknown price' : `$${trial.costUsd}`;
  console.log(
    `${trial.passed} of ${trial.total} ${runs ? 'end the same' : 'passed'} (${passRateOf(trial)}), at ${cost}.`,
  );
  const rate = wanted ?? required ?? 100;
  if (!meets(trial, rate)) throw new MillraceError('TESTS_NOT_PASSED', `That is below the ${rate}% required.`);
}
