import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Grants, WorkspaceDetail } from '@/lib/services/operator/schema';
import { CurrentPassword } from '../accounts/current-password';
import { api } from '../api/client';
import { useAction, useRefresh } from '../api/queries';
import { Button, IconButton } from '../ui/button';
import { Field } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';
import { Input, Textarea } from '../ui/input';

export interface WorkspaceProps {
  workspace: WorkspaceDetail;
}

/** Changes the grants as they are stored now, so that a page that is out of date brings none back. */
export function useGranting<Input>(
  id: string,
  change: (grants: Grants, input: Input) => Partial<Grants> & { current?: string },
  options?: Parameters<typeof useAction<void>>[1],
) {
  const [path, refresh] = [`/console/workspaces/${id}`, useRefresh()];
  return useAction(async (input: Input) => {
    const { grants } = await api.get<WorkspaceDetail>(path);
    await api.put(`${path}/grants`, { ...grants, ...change(grants, input) });
    await refresh(path);
  }, options);
}

function Granted({ text, note, onRemove }: { text: string; note?: ReactNode; onRemove(): void }) {
  return (
    <li className="flex items-center gap-2 py-1 pr-1 pl-3">
      <div className="wrap-anywhere min-w-0 flex-1 text-xs">
        <code>{text}</code>
        {note && <p className="text-muted">{note}</p>}
      </div>
      <IconButton icon={X} label={`Remove ${text}`} onClick={onRemove} />
    </li>
  );
}

const LIST = 'card divide-y empty:hidden';
const everyones = (entries: string[]) => entries.length > 0 && ` Every workspace has ${entries.join(', ')}.`;

export function Hosts({ workspace }: WorkspaceProps) {
  const [typed, setTyped] = useState('');
  const add = useGranting(workspace.id, ({ hosts }, host: string) => ({ hosts: [...new Set([...hosts, host])] }), {
    inlineError: true,
    onSuccess: () => setTyped(''),
  });
  const remove = useGranting(workspace.id, ({ hosts }, host: string) => ({
    hosts: hosts.filter((other) => other !== host),
  }));
  return (
    <>
      <ul className={LIST}>
        {workspace.grants.hosts.map((host) => (
          <Granted key={host} text={host} onRemove={() => remove.mutate(host)} />
        ))}
      </ul>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          add.mutate(typed.trim().toLowerCase());
        }}
      >
        <Field
          label="Host"
          help={<>Without a port, all of its ports are open.{everyones(workspace.everyones.hosts)}</>}
          error={add.error?.message.replace(/^hosts\S*: /, '')}
        >
          <div className="flex gap-2">
            <Input
              required
              spellCheck={false}
              placeholder="crm.internal:8443"
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
            <Button type="submit" busy={add.isPending}>
              Allow host
            </Button>
          </div>
        </Field>
      </form>
    </>
  );
}

const linesOf = (text: string) => text.split(/\r?\n/).filter((line) => line.trim() !== '');

function NewCommand({ workspace, onClose }: WorkspaceProps & { onClose(): void }) {
  const add = useGranting(
    workspace.id,
    ({ mcpCommands }, { command, args, names, current }: Record<'command' | 'args' | 'names' | 'current', string>) => ({
      current,
      mcpCommands: [
        ...mcpCommands,
        { command: command.trim(), args: linesOf(args), env: {}, workspaceEnv: names.match(/[^\s,]+/g) ?? [] },
      ],
    }),
    { inlineError: true, onSuccess: onClose },
  );
  return (
    <FormDialog
      title="Allow an MCP command"
      description="A workflow must give exactly this command and these arguments."
      names={['command', 'args', 'names', 'current']}
      action={add}
      submit="Allow"
      onClose={onClose}
    >
      <Field label="Command">
        <Input name="command" required spellCheck={false} placeholder="mcp-server-time" />
      </Field>
      <Field label="Arguments" help="One on each line.">
        <Textarea name="args" spellCheck={false} className="font-mono" />
      </Field>
      <Field
        label="Variables that a workflow may set"
        help="Names, such as API_TOKEN. Name none that makes the program load other code, as NODE_OPTIONS does."
      >
        <Input name="names" spellCheck={false} />
      </Field>
      <CurrentPassword error={add.error} label="Your Millrace password" help="The command runs on the server." />
    </FormDialog>
  );
}

export function Commands({ workspace }: WorkspaceProps) {
  const [adding, setAdding] = useState(false);
  const remove = useGranting(workspace.id, ({ mcpCommands }, key: string) => ({
    mcpCommands: mcpCommands.filter((other) => JSON.stringify(other) !== key),
  }));
  const commands = new Map(workspace.grants.mcpCommands.map((entry) => [JSON.stringify(entry), entry]));
  return (
    <>
      <ul className={LIST}>
        {[...commands].map(([key, { command, args, workspaceEnv }]) => (
          <Granted
            key={key}
            text={[command, ...args].join(' ')}
            note={workspaceEnv.length > 0 && `A workflow may set ${workspaceEnv.join(', ')}.`}
            onRemove={() => remove.mutate(key)}
          />
        ))}
      </ul>
      <div className="grid justify-items-start gap-1.5">
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Allow a command
        </Button>
        <p className="text-faint text-xs empty:hidden">{everyones(workspace.everyones.mcpCommands)}</p>
      </div>
      {adding && <NewCommand workspace={workspace} onClose={() => setAdding(false)} />}
    </>
  );
}
