// npm run bench [-- SUITE [name ...]]. BENCH_SECONDS sets the length of each measurement.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { serveModels } from './models';

const SECONDS = Number(process.env.BENCH_SECONDS ?? 6);

/** `models` is the host of the mock models, and `names` picks some of the suite's cases. */
type Suite = (models: string, names: string[]) => Promise<void>;

const SUITES: Record<string, Suite> = {
  runs: async (models, names) => (await import('./suites/runs')).measureRuns(models, names, SECONDS),
  'slow-disk': async (models) => (await import('./suites/slow-disk')).measureSlowDisk(models, SECONDS),
  scale: async (models) => (await import('./suites/scale')).measureScale(models, SECONDS),
  storage: async () => (await import('./suites/storage')).measureStorage(SECONDS),
  neighbours: async (models, names) =>
    (await import('./suites/neighbours')).measureNeighbours(models, names, SECONDS * 0.75),
  chat: async (models) => (await import('./suites/chat')).measureChat(models, SECONDS),
  webhooks: async () => (await import('./suites/webhooks')).measureWebhooks(SECONDS),
  programs: async (models) => (await import('./suites/programs')).measurePrograms(models, SECONDS),
  modes: async (models, names) => (await import('./suites/modes')).measureModes(models, names, SECONDS),
  survey: async (_, names) => (await import('./suites/survey')).measureSurvey(names),
  documents: async () => (await import('./suites/documents')).measureDocuments(),
  knowledge: async () => (await import('./suites/knowledge')).measureKnowledge(),
  usage: async () => (await import('./suites/usage')).measureUsage(),
  tests: async (models) => (await import('./suites/test-sets')).measureTestSets(models),
  studio: async () => (await import('./suites/studio')).measureStudio(),
  operations: async () => (await import('./suites/operations')).measureOperations(),
  limits: async (_, names) => (await import('./suites/limits')).measureLimits(names),
  soak: async (models) => (await import('./suites/soak')).measureSoak(models),
};

/** Each in a process of its own, so that one's garbage or failure does not touch the next. */
async function runAll(): Promise<void> {
  for (const name of Object.keys(SUITES)) {
    console.log(`\n== ${name}`);
    const [code] = await once(fork(import.meta.filename, [name]), 'exit');
    if (code !== 0) process.exitCode = 1;
  }
}

/** The models get a process of their own, so that they do not slow the clients. */
async function runWithModels(suite: Suite, names: string[]): Promise<void> {
  const models = fork(import.meta.filename, ['models'], { execArgv: [] });
  try {
    await suite((await once(models, 'message'))[0], names);
  } finally {
    models.disconnect();
  }
}

const [name, ...names] = process.argv.slice(2);
const suite = SUITES[name ?? ''];
if (suite) await runWithModels(suite, names);
else if (name === undefined) await runAll();
else if (name === 'models') {
  process.on('disconnect', () => process.exit());
  process.send?.(await serveModels());
} else {
  console.error(`There is no suite "${name}". There are: ${Object.keys(SUITES).join(', ')}.`);
  process.exitCode = 1;
}
