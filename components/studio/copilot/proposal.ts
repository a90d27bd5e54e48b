import { useEffect, useState } from 'react';
import { createStore } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { LiveRun } from '@/components/runs/use-run';
import { toast } from '@/components/ui/toast';
import { substanceOf } from '@/lib/graph/diff';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { useSession } from '../state/context';

/** What Copilot has changed since the person last accepted or undid. It lasts as long as the tab. */
interface State {
  /** The draft when Copilot was asked. */
  before: WorkflowFile | undefined;
  /** The substance of the draft as Copilot left it. Undefined while it has changed nothing. */
  after: string | undefined;
  /** Which of its edits have been taken in. */
  seen: string;
}

function openProposal(workflowId: string) {
  const store = createStore<State>()(
    persist((): State => ({ before: undefined, after: undefined, seen: '' }), {
      name: `millrace.copilot.${workflowId}`,
      storage: createJSONStorage(() => sessionStorage),
    }),
  );
  return {
    store,
    /** Changes that the person has gone on to build on count as accepted. */
    begin(file: WorkflowFile) {
      if (store.getState().after !== substanceOf(file)) store.setState({ before: file, after: undefined });
    },
    settle: () => store.setState({ before: undefined, after: undefined }),
  };
}

export type Proposal = ReturnType<typeof openProposal>;

/** Brings each change that the run saves on the server into the editor. */
export function useProposal({ run, steps }: LiveRun): Proposal {
  const { workflowId, view, autosave } = useSession();
  const [proposal] = useState(() => openProposal(workflowId));
  const count = (tool: string) =>
    [...steps.values()].filter(({ node, status }) => node === tool && status === 'succeeded').length;
  const [edits, publications] = [count('edit_workflow'), count('publish_workflow')];
  const seen = run && edits > 0 ? `${run.id} ${edits}` : undefined;

  useEffect(() => {
    if (!seen || seen === proposal.store.getState().seen) return;
    autosave.takeRemote().then(
      (file) => {
        proposal.store.setState({ seen, after: substanceOf(file) });
        view.fit();
      },
      (error) => toast.error(error.message),
    );
  }, [seen, proposal, autosave, view]);

  useEffect(() => {
    if (publications > 0) autosave.fetchRemote().catch(() => {});
  }, [publications, autosave]);

  return proposal;
}
