import { constants } from 'node:os';
import { parse } from 'node:path';
import { Command } from 'commander';
import { exitWith } from '@/lib/api/exit';
import { addWorkflowCommands } from '@/lib/api/remote/commands';
import { version } from './package.json';

const isInstalled = parse(process.argv[1] ?? '').name === 'millrace';
const program = new Command(isInstalled ? 'millrace' : 'npm run -s cli --')
  .version(version)
  .description('Manages a Millrace installation. It takes the same settings as the server, and works while that runs.');

// Listed for the help. scripts/millrace.mjs starts the server itself, without loading any of this.
if (isInstalled)
  program
    .command('start')
    .description('start the server')
    .showHelpAfterError()
    .addHelpText('after', '\nSettings come from the environment, such as PORT (3000) and MILLRACE_DATA_DIR (./data).');

addWorkflowCommands(program);
// The others bring all the services with them, which take longer to load than a call to a server does.
if (!program.commands.some((command) => command.name() === process.argv[2]))
  (await import('@/lib/api/local-commands')).addLocalCommands(program);

// By way of an exit, an interrupted command clears away its scratch files.
for (const signal of ['SIGINT', 'SIGTERM'] as const)
  process.once(signal, () => process.exit(128 + constants.signals[signal]));

await program.parseAsync().catch(exitWith);
