import { z } from 'zod';

export const workspaceView = z.object({ id: z.string(), name: z.string() }).meta({ id: 'Workspace' });

export type WorkspaceView = z.infer<typeof workspaceView>;
