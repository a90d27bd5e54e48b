import { onFirstUse } from '@/components/on-first-use';
import { Field } from '@/components/ui/field';
import { Switch } from '@/components/ui/input';
import { withChat, withoutChat } from '@/lib/graph/editing/chat';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { NodeProblems } from '../inspector/node-settings';
import { fieldsOfNode, Parameters } from '../inspector/parameter';
import { useEdit } from '../state/context';
import { Folded } from './folded';

const TriggerAside = onFirstUse(async () => (await import('../inspector/trigger-aside')).TriggerAside);

const FIRST = ['title', 'greeting', 'allowedOrigins'];

function Settings({ chat }: { chat: WorkflowNode }) {
  const fields = fieldsOfNode(chat);
  const definition = catalogue.get(chat.type);
  return (
    <>
      <NodeProblems node={chat} />
      <Parameters node={chat} fields={fields.filter(({ name }) => FIRST.includes(name))} />
      <Folded node={chat} fields={fields.filter(({ name }) => !FIRST.includes(name))} />
      {definition && <TriggerAside node={chat} definition={definition} />}
    </>
  );
}

/** An agent has no canvas to put a Web Chat trigger on, so it has a switch for one. */
export function ChatFields({ chat }: { chat: WorkflowNode | undefined }) {
  const edit = useEdit();
  return (
    <>
      <Field inline label="Offer a web chat" help="Anyone who has its address can then talk to the agent.">
        <Switch
          checked={chat !== undefined}
          onCheckedChange={(on) => edit((file) => (on ? withChat(file) : withoutChat(file)))}
        />
      </Field>
      {chat && <Settings chat={chat} />}
    </>
  );
}
