import { Sparkles } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { useAction } from '@/components/api/queries';
import { isSendKey } from '@/components/chat/sending';
import { formatCount } from '@/components/format';
import { useDefaultModel } from '@/components/models/default-model';
import { Button } from '@/components/ui/button';
import { confirm } from '@/components/ui/confirm';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/states';
import { BLANK } from '@/components/workflows/drafts';
import { isAgent, loopOf, startFlow } from '@/lib/graph/editing/agent';
import { keepingChat, withoutChat } from '@/lib/graph/editing/chat';
import type { WorkflowFile } from '@/lib/graph/workflow';
import type { DraftEvent } from '@/lib/services/drafting/schema';
import { useSession } from '../state/context';
import { useReplaceDraft } from '../versions/use-replace-draft';
import { describeUsage, Progress } from './progress';
import { requestDraft } from './request';

/** An agent's loop is set aside, not lost. A name or description that someone wrote stays. */
function adopt(file: WorkflowFile, { name, description, nodes, edges }: WorkflowFile): WorkflowFile {
  return {
    ...startFlow(file),
    name: file.name === BLANK.name ? name : file.name,
    description: file.description || description,
    nodes,
    edges,
  };
}

async function mayReplace(file: WorkflowFile): Promise<boolean> {
  const [first, second] = (isAgent(file) ? withoutChat(file) : file).nodes;
  const isBare = !second && (isAgent(file) || Object.keys(first?.config ?? {}).length === 0);
  if (isBare || loopOf(file)) return true;
  const description = `The draft takes the place of the ${formatCount(file.nodes.length, 'node')} on the canvas. You can undo that.`;
  return confirm({ title: 'Replace this flow?', description, action: 'Draft and replace' });
}

export function Drafting({ onClose }: { onClose(): void }) {
  const { store } = useSession();
  const replaceDraft = useReplaceDraft();
  const model = useDefaultModel();
  const [prompt, setPrompt] = useState('');
  const [events, setEvents] = useState<DraftEvent[]>([]);
  const request = useRef<AbortController>(undefined);
  useEffect(() => () => request.current?.abort(), []);

  const draft = useAction(
    async () => {
      request.current = new AbortController();
      setEvents([]);
      const forAgent = isAgent(store.getState().file);
      const outcome = await requestDraft({ prompt, forAgent }, request.current.signal, (event) =>
        setEvents((earlier) => [...earlier, event]),
      );
      if (outcome.type === 'failed') throw new Error(outcome.error.message);
      const message = `Drafted ${formatCount(outcome.file.nodes.length, 'node')}: ${describeUsage(outcome.usage)}.`;
      replaceDraft(
        (file) => (forAgent ? keepingChat(file, adopt(file, outcome.file)) : adopt(file, outcome.file)),
        message,
      );
      onClose();
    },
    { refresh: ['/usage'], inlineError: true },
  );
  const canStart = model !== null && prompt.trim() !== '' && !draft.isPending;
  const start = async () => canStart && (await mayReplace(store.getState().file)) && draft.mutate();
  function stop(): void {
    request.current?.abort();
    draft.reset();
    setEvents([]);
  }
  const last = events.at(-1);

  return (
    <Dialog
      open
      wide
      guarded
      onOpenChange={onClose}
      title="Draft with a prompt"
      description="Say what it should do. The draft is checked, and repaired until it passes."
    >
      <form
        className="grid grid-cols-1 gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          void start();
        }}
      >
        <Field
          label="What should it do?"
          help={model ? `Drafted by ${model.model}, the default model. Each call counts as usage.` : undefined}
        >
          <Textarea
            placeholder="Sort a support message into billing, bug or other, and have a person approve the reply."
            maxLength={4000}
            readOnly={draft.isPending}
            value={prompt}
            onChange={({ target }) => setPrompt(target.value)}
            onKeyDown={(event) => {
              if (!isSendKey(event)) return;
              event.preventDefault();
              void start();
            }}
          />
        </Field>
        {model === null && (
          <Notice tone="warning">
            Drafting uses the workspace’s default model, and there is none.{' '}
            <Link href="/welcome" className="link">
              Set up a model
            </Link>
          </Notice>
        )}
        <Progress events={events} isRunning={draft.isPending} />
        {draft.error && (
          <Notice>
            <b>Nothing was changed.</b> {draft.error.message}
            {last?.type === 'failed' && (
              <ul className="mt-1 list-disc pl-4 text-xs empty:hidden">
                {[...new Set(last.faults)].map((fault) => (
                  <li key={fault}>{fault}</li>
                ))}
              </ul>
            )}
          </Notice>
        )}
        <DialogActions>
          <Button onClick={draft.isPending ? stop : onClose}>{draft.isPending ? 'Stop' : 'Cancel'}</Button>
          <Button type="submit" variant="primary" icon={Sparkles} busy={draft.isPending} disabled={!canStart}>
            {draft.error ? 'Try again' : 'Draft'}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
