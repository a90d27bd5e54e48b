import { z } from 'zod';

const alertView = z
  .object({
    id: z.string(),
    title: z.string(),
    body: z.string(),
    link: z.string().nullable().describe('A path in the app.'),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: 'Alert' });

export const alertsView = z.object({
  items: z.array(alertView).describe('The latest that the caller has not dismissed.'),
  suspension: z.string().nullable().describe("The operator's reason, if the workspace is suspended."),
});

export const dismissal = z.strictObject({ ids: z.array(z.string()).max(100) });

export type AlertView = z.infer<typeof alertView>;
export type AlertsView = z.infer<typeof alertsView>;
