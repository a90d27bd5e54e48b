import { constants } from 'node:os';
import { Command } from 'commander';
import { exitWith } from '@/lib/api/exit';
import { addWorkflowCommands } from '@/lib/api/remote/commands';

const program = new Command('npm run -s cli --').description(
  'Manages a Millrace installation. It takes the same settings as the server, and works while that runs.',
);

addWorkflowCommands(program);
// The others bring all the services with them, which take longer to load than a call to a server does.
if (!program.commands.some((command) => command.name() === process.argv[2]))
  (await import('@/lib/api/local-commands')).addLocalCommands(program);

// By way of an exit, an interrupted command clears away its scratch files.
for (const signal of ['SIGINT', 'SIGTERM'] as const)
  process.once(signal, () => process.exit(128 + constants.signals[signal]));

await program.parseAsync().catch(exitWith);
