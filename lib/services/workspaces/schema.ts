import { z } from 'zod';
import { displayName } from '../names';

export const workspaceInput = z.strictObject({ name: displayName });

export const newWorkspace = workspaceInput.extend({
  copyOf: z.string().optional().describe('The id of a workspace whose workflows it starts with, less their secrets.'),
  withVariables: z.boolean().default(false).describe("Also copy that workspace's variables."),
});

export const workspaceView = z.object({ id: z.string(), name: z.string() }).meta({ id: 'Workspace' });

export type NewWorkspace = z.infer<typeof newWorkspace>;
export type WorkspaceView = z.infer<typeof workspaceView>;
