import { MessagesSquare } from 'lucide-react';
import { compile } from '@/lib/graph/compile';
import { chatOf, withChat } from '@/lib/graph/editing/chat';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import type { WorkflowView } from '@/lib/services/workflows/schema';
import { useCan } from '../accounts/use-can';
import { Button } from '../ui/button';
import { useChatDraft } from './use-chat-draft';

/** Whether a visitor's message is all that the workflow's Start asks for. */
export function takesChat(file: WorkflowFile): boolean {
  const start = compile(file, catalogue).entries.find(({ node }) => node.source.type === 'start');
  // Start's defaults do not reach a run that another trigger began.
  const needed = start?.inputs.filter((input) => !input.optional || input.default !== undefined);
  return needed?.every(({ name }) => name === 'message' || name === 'sessionId') ?? false;
}

/** Gives a published workflow a widget, without a visit to the canvas. */
export function AddChat({ workflowId }: { workflowId: string }) {
  const { workflow, publishes, save } = useChatDraft(workflowId);
  const canEdit = useCan('edit');
  if (!workflow) return null;
  if (chatOf(workflow.file)) return <p className="text-muted">The draft has one. It goes live when you publish.</p>;
  const add = (draft: WorkflowView) => save.mutate({ ...draft, file: withChat(draft.file) });
  return (
    <>
      <p className="text-muted">
        A widget for your site, and a hosted page that anyone with its address can use. Each message goes where Start
        leads.
      </p>
      <Button
        variant="primary"
        icon={MessagesSquare}
        className="justify-self-start"
        disabled={!canEdit}
        busy={save.isPending}
        onClick={() => add(workflow)}
      >
        {publishes ? 'Add a web chat and publish' : 'Add a web chat to the draft'}
      </Button>
    </>
  );
}
