import { z } from 'zod';

export const copilotMessage = z.strictObject({
  message: z.string().trim().min(1, 'Say what Copilot should do').max(20_000),
  conversation: z.string().min(1).max(100).describe('Any name. Messages with the same one are remembered together.'),
});
