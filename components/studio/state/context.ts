import { createContext, use } from 'react';
import { useStore } from 'zustand';
import type { Autosave } from './autosave';
import type { StudioState, StudioStore } from './store';
import type { createView } from './view';

export interface Session {
  workflowId: string;
  store: StudioStore;
  view: ReturnType<typeof createView>;
  autosave: Autosave;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('This component belongs inside the Studio.');
  return session;
}

export function useStudio<T>(selector: (state: StudioState) => T): T {
  return useStore(useSession().store, selector);
}

export const useEdit = () => useStudio((state) => state.edit);
