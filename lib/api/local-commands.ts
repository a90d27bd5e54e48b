import { Argument, type Command } from 'commander';
import { askSecret } from '@/lib/operations/ask-secret';
import { addOperations } from '@/lib/operations/commands';
import { openPlatform } from '@/lib/platform';
import { createServices, type Services } from '@/lib/services';
import { signUp } from '@/lib/services/accounts/schema';
import { seedCommand } from '@/lib/services/gallery/command';
import { seeding } from '@/lib/services/gallery/schema';
import { keyInput } from '@/lib/services/keys/schema';
import { workspaceInput } from '@/lib/services/workspaces/schema';
import { validate } from './body';

/** Prints what `use` returns. */
async function withServices(use: (services: Services) => Promise<string>): Promise<void> {
  const platform = await openPlatform(process.env);
  console.log(await use(createServices(platform)).finally(platform.close));
}

const BY_HAND = { actorKind: 'operator', actor: 'The command line' } as const;

function createKey({ audit, workspace }: Services, workspaceId: string, name: string) {
  const deed = { ...BY_HAND, action: 'POST /keys', summary: 'Create an API key', targetName: name };
  const logs = [null, workspaceId];
  const create = () => workspace(workspaceId).keys.create(name);
  return audit.during({ logs, deed }, create, ({ id }) => [{ logs, deed: { ...deed, target: id } }]);
}

function createWorkspace({ audit, workspaces }: Services, name: string) {
  const deed = { ...BY_HAND, action: 'POST /workspaces', summary: 'Create a workspace', targetName: name };
  const create = () => workspaces.create(name);
  return audit.during({ logs: [null], deed }, create, ({ id }) => [
    { logs: [null, id], deed: { ...deed, target: id } },
  ]);
}

/** The commands that work on the installation itself, and take the server's settings. */
export function addLocalCommands(program: Command): void {
  const workspace = program.command('workspace').description('create and list workspaces');

  workspace
    .command('create <name>')
    .description('create a workspace with an API key')
    .option('--json', 'print {"workspaceId","apiKey"}')
    .action((name: string, { json }: { json?: boolean }) =>
      withServices(async (services) => {
        const { id } = await createWorkspace(services, validate(workspaceInput, { name }).name);
        const { key } = await createKey(services, id, 'CLI');
        return json
          ? JSON.stringify({ workspaceId: id, apiKey: key })
          : `Workspace: ${id}\nAPI key (shown once): ${key}`;
      }),
    );

  workspace
    .command('list')
    .description('print the id and name of each workspace')
    .action(() =>
      withServices(async ({ workspaces }) =>
        (await workspaces.list()).map(({ id, name }) => `${id}\t${name}`).join('\n'),
      ),
    );

  program
    .command('key')
    .description('create API keys')
    .command('create <workspace-id>')
    .description('print a new API key for a workspace')
    .option('--name <name>', 'what the key is called in lists and approvals', 'CLI')
    .action((workspaceId: string, options: unknown) =>
      withServices(async (services) => {
        // Fails for an unknown id.
        await services.workspace(workspaceId).describe();
        return (await createKey(services, workspaceId, validate(keyInput, options).name)).key;
      }),
    );

  program
    .command('sign-up')
    .description('let anyone who can reach the server create an account, or stop that')
    .addArgument(new Argument('<policy>').choices(['open', 'close']))
    .action((policy: string) =>
      withServices(async ({ accounts, audit }) => {
        const signUpOpen = policy === 'open';
        const deed = { ...BY_HAND, action: 'PUT /instance', summary: 'Open or close sign-up', details: { signUpOpen } };
        await audit.during({ logs: [null], deed }, () => accounts.setSignUpOpen(signUpOpen));
        if (policy === 'close') return 'Sign-up is closed.';
        return (await accounts.instance()).needsSetup
          ? 'Sign-up opens once the first account exists.'
          : 'Sign-up is open.';
      }),
    );

  program
    .command('password')
    .description('reset passwords')
    .command('reset <email>')
    .description("read a new password for an account, and end that account's sessions")
    .option('--keep-keys', 'do not revoke the API keys and invitations that the person made')
    .action(async (email: string, { keepKeys }: { keepKeys?: boolean }) => {
      const password = await askSecret('password', { isNew: true });
      const account = validate(signUp.omit({ name: true }), { email, password });
      await withServices(async ({ accounts }) => {
        await accounts.resetPassword(account, !keepKeys);
        return `${account.email} has a new password, and is signed out everywhere.${keepKeys ? '' : ' Their API keys are revoked.'}`;
      });
    });

  program
    .command('seed [workspace-id]')
    .description('fill the "AI demo" folder of a workspace, by default the only one')
    .option('--ollama <url>', "Ollama's address, if it is not the usual one")
    .option('--media <url>', 'the base URL of a server for speech, transcripts and pictures')
    .action((workspaceId: string | undefined, options: unknown) =>
      withServices((services) => seedCommand(services, workspaceId, validate(seeding, options))),
    );

  addOperations(program);
}
