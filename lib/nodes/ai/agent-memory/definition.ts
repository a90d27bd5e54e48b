import { z } from 'zod';
import { MEMORY_SCOPES } from '@/lib/engine/memory';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import type { Finding } from '@/lib/graph/problems';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';

export const DEFAULT_SESSION_KEY = '{{ begin.sessionId ?? sys.runId }}';

export const memoryFields = {
  sessionKey: field.text('Session key', {
    help: 'Runs with the same key share one conversation.',
    placeholder: DEFAULT_SESSION_KEY,
  }),
  historyLimit: field
    .integer('History limit', {
      min: 0,
      max: LIMITS.memoryTurns,
      unit: 'turns',
      help: 'A turn is one message with its tool calls and reply.',
    })
    .default(20),
  scope: field
    .choice('Kept for', MEMORY_SCOPES, {
      titles: { workflow: 'This workflow', run: 'This run only', workspace: 'Every workflow that gives its name' },
    })
    .default('workflow'),
  name: field.text('Shared name', { appliesWhen: ({ scope }) => scope === 'workspace' }).optional(),
};

export function checkMemory({ scope, name }: JsonObject, within = 'name'): Finding[] {
  if (scope !== 'workspace' || name) return [];
  return [{ code: 'MISSING_PARAMETER', field: within, message: 'Give the shared memory a name.' }];
}

export const agentMemory = defineNode({
  type: 'agent-memory',
  title: 'Agent Memory',
  summary: 'Keeps the conversations of the agents that it is wired into.',
  category: 'ai',
  icon: 'history',
  carries: 'memory',
  config: z.object({ ...memoryFields, sessionKey: memoryFields.sessionKey.default(DEFAULT_SESSION_KEY) }),
  essentials: ({ historyLimit, scope, name }) =>
    `${historyLimit} turns · ${scope === 'workspace' ? (name ?? '') : `this ${scope}`}`,
  check: checkMemory,
});
