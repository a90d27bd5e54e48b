import { RIGHTS_OF, type Right } from '@/lib/rights';
import type { Act } from '@/lib/runtime/execution';
import type { CopilotTool } from '@/lib/services/copilot/workflow';
import type { Dependencies } from '../route';
import { ownTools } from './own-tools';

/** It works on the open draft, so it makes no other workflow. */
export const copilotTools = (rights: readonly Right[]): CopilotTool[] =>
  [...ownTools.values()]
    .filter(({ needs, changes }) => rights.includes(needs) && changes !== 'workspace')
    .map((tool) => ({ ...tool, asks: tool.changes === 'outside' }));

/** Calls a tool in this process as the member, so Copilot needs no key. */
export async function act({ workspace, member, tool, args }: Act, dependencies: Dependencies): Promise<unknown> {
  const { role, name, email } = await workspace.copilot.member(member);
  const caller = {
    workspace,
    actor: `${email} through Copilot`,
    user: { id: member, name, email, isOperator: false },
    role,
    rights: RIGHTS_OF[role],
    keyId: undefined,
    personId: member,
    expiresAt: null,
  };
  const called = ownTools.get(tool);
  if (!called) throw new TypeError(`There is no tool ${tool}.`);
  return called.call(args, caller, dependencies);
}
