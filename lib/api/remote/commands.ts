import { type Command, Option } from 'commander';
import { MillraceError } from '@/lib/errors';
import { exitWith } from '../exit';

/** Any other fault means that the command could not be carried out: 2. */
const EXIT_CODES: Record<string, number> = {
  CHECKS_FAILED: 1,
  RUN_FAILED: 1,
  TESTS_NOT_PASSED: 1,
  REVISION_MISMATCH: 3,
  RUN_PENDING: 4,
};

const report = (error: unknown) => exitWith(error, (error instanceof MillraceError && EXIT_CODES[error.code]) || 2);

const FORCE = "overwrite changes and secrets that only the server's draft has";

/** The commands that reach a server by its URL and a key, and need none of its settings. */
export function addWorkflowCommands(program: Command): void {
  const command = (usage: string, description: string) =>
    program
      .command(usage)
      .description(description)
      .addOption(new Option('--url <url>', 'the server').env('MILLRACE_URL'))
      .addOption(new Option('--key <key>', 'an API key').env('MILLRACE_KEY'))
      .exitOverride(({ exitCode }) => process.exit(exitCode && 2));

  command('check <paths...>', 'check workflow files, or folders of them')
    .option('--offline', 'ask no server, and so leave out what the files name there')
    .action(async (paths, options) => (await import('./check')).check(paths, options).catch(report));

  command('push <paths...>', 'save workflow files as the drafts of the workflows with their names')
    .option('--publish', 'publish them too')
    .option('--note <text>', 'the note of each new version')
    .option('--force', FORCE)
    .action(async (paths, options) => (await import('./push')).push(paths, options).catch(report));

  command('pull [workflows...]', 'write drafts to files, without secrets: those with these ids or names, or all')
    .option('--dir <folder>', 'where the files go', '.')
    .option('--force', 'overwrite changes that only the files have')
    .action(async (workflows, options) => (await import('./pull')).pull(workflows, options).catch(report));

  command('run <target>', 'push a .json file and test it, or run a published workflow by id or name; print the output')
    .option('--input <json>', "the run's input, or - for stdin", '{}')
    .option('--timeout <seconds>', 'how long to wait for its end', '600')
    .option('--force', FORCE)
    .action(async (target, options) => (await import('./run')).run(target, options).catch(report));

  command('test <target>', "run a workflow's test cases on its draft, by id or name, or push a .json file first")
    .option('--published <number>', 'test this version in place of the draft')
    .option('--model <json>', "an AI Model node's config, to test in place of the workflow's chat models")
    .option('--pass-rate <percent>', 'what must pass (default: what publishing requires, or else 100)')
    .option('--replay <count>', 'replay this many of the latest real runs in place of the cases')
    .option('--timeout <seconds>', 'how long to wait for the end', '3600')
    .option('--force', FORCE)
    .action(async (target, options) => (await import('./test')).test(target, options).catch(report));
}
