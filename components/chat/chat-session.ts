import { createStore } from 'zustand';
import { persist } from 'zustand/middleware';
import type { JsonObject } from '@/lib/json';
import type { RunView } from '@/lib/services/runs/schema';
import { randomKey } from './sending';

interface TurnRecord {
  runId: string;
  usage: RunView['usage'];
}

/** Only ids are kept in the browser. What was said is read from the runs, by whoever may read those. */
interface ChatSession {
  sessionId: string;
  turns: TurnRecord[];
  /** The Start variables that a message does not give. They last until the Playground is closed. */
  inputs: JsonObject | undefined;
}

const newSessionId = () => `playground-${randomKey()}`;

export function openChatSession(workflowId: string) {
  const store = createStore<ChatSession>()(
    persist((): ChatSession => ({ sessionId: newSessionId(), turns: [], inputs: undefined }), {
      name: `millrace.playground.${workflowId}`,
      partialize: ({ sessionId, turns }) => ({ sessionId, turns }),
    }),
  );
  return {
    store,
    /** Without this, each tab would write its own turns over the other's. Gives the way to stop. */
    shareWithOtherTabs() {
      const read = () => void store.persist.rehydrate();
      addEventListener('storage', read);
      return () => removeEventListener('storage', read);
    },
    restart: () => store.setState({ sessionId: newSessionId(), turns: [] }),
    add: ({ id, usage }: RunView) => store.setState(({ turns }) => ({ turns: [...turns, { runId: id, usage }] })),
    /** Brings a turn's cost up to date. */
    update: ({ id, usage }: RunView) =>
      store.setState(({ turns }) => ({ turns: turns.map((turn) => (turn.runId === id ? { ...turn, usage } : turn)) })),
  };
}
