export const MEMORY_SCOPES = ['workflow', 'run', 'workspace'] as const;

/** Which conversation a step belongs to. */
export interface MemorySpec {
  scope: (typeof MEMORY_SCOPES)[number];
  /** For the `workspace` scope: workflows that give the same name share their conversations. */
  name?: string | undefined;
  sessionKey: string;
  /** In whole turns. */
  historyLimit: number;
}
