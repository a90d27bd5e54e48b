import { z } from 'zod';
import { displayName } from '../names';

export const workspaceInput = z.strictObject({ name: displayName });

export const workspaceView = z.object({ id: z.string(), name: z.string() }).meta({ id: 'Workspace' });

export type WorkspaceView = z.infer<typeof workspaceView>;
