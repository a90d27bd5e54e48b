import { MillraceError } from '@/lib/errors';
import type { Sql } from '@/lib/platform/database';
import type { Role } from '@/lib/rights';
import { builtInVersion } from '../built-in';
import type { DefaultModelView } from '../models/schema';
import type { Store } from '../store';
import { type CopilotTool, copilotWorkflow } from './workflow';

const ofUser = (column: string) => `(SELECT "${column}" FROM "User" WHERE "User"."id" = "userId") AS "${column}"`;

export function createCopilot(store: Store, sql: Sql, models: { getDefault(): Promise<DefaultModelView> }) {
  return {
    /** The id of the built-in workflow's version for these tools and today's default model. */
    async versionId(tools: CopilotTool[]): Promise<string> {
      const { model } = await models.getDefault();
      if (model) return builtInVersion(sql, store.workspaceId, 'copilot', copilotWorkflow(model, tools));
      const message = "Copilot uses the workspace's default model, and there is none. Set one first.";
      throw new MillraceError('NO_DEFAULT_MODEL', message);
    },

    /** Read at each tool call, so that Copilot loses a right in the moment that its member does. */
    async member(id: string): Promise<{ role: Role; name: string; email: string }> {
      const columns = `"role", ${ofUser('name')}, ${ofUser('email')}`;
      const [row] = await store.select<{ role: Role; name: string; email: string }>(
        'Membership',
        columns,
        '"userId" = ?',
        [id],
      );
      if (!row)
        throw new MillraceError('NOT_A_MEMBER', 'The person who asked is no longer a member of this workspace.');
      return row;
    },
  };
}
