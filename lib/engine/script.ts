import type { JsonObject } from '@/lib/json';

export const DECISIONS = ['approve', 'reject', 'timeout'] as const;

/** `step` is an address, a node's id, a tool's name, or `*` for any. */
export interface ScriptedApproval {
  step: string;
  decision: (typeof DECISIONS)[number];
  values?: JsonObject | undefined;
}

/** What a step gives, or how it fails, in place of running. `step` is an address, a node's id or a tool's name. */
export interface Mock {
  step: string;
  output?: unknown;
  port?: string | undefined;
  error?: { code: string; message: string } | undefined;
}

/** Makes a run a rehearsal, which writes nothing and waits for nobody. It is in the journal's first entry. */
export interface Script {
  approvals: ScriptedApproval[];
  mocks: Mock[];
  /** Agents remember the conversations as they stood at this time. Without it they remember none. */
  memoryAt?: string | undefined;
  /** The run whose recorded results stand for the steps whose input is unchanged. */
  replays?: string | undefined;
}
