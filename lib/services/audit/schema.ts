import { z } from 'zod';

const time = z.iso.datetime({ offset: true });

export const auditFilter = z.object({
  actor: z.string().optional().describe("A person's address, or a key's name."),
  action: z.string().optional(),
  target: z.string().optional(),
  from: time.optional(),
  to: time.optional().describe('Up to, but without, this time.'),
});

export const auditEventView = z
  .object({
    id: z.string(),
    at: z.iso.datetime(),
    actorKind: z.enum(['person', 'key', 'operator']),
    actor: z.string(),
    actorId: z.string().nullable().describe('Tells keys of one name apart.'),
    action: z.string().describe('The route, such as `DELETE /keys/{id}`, or a word such as `sign-in`.'),
    summary: z.string(),
    target: z.string().nullable().describe('The id or name of what was changed.'),
    targetName: z.string().nullable().describe('What it was called then.'),
    details: z.record(z.string(), z.unknown()),
    unconfirmed: z
      .boolean()
      .describe('The server stopped or failed while it did this, so it may not have taken effect.'),
  })
  .meta({ id: 'AuditEvent' });

export const auditChoices = z.object({
  actors: z.array(z.string()),
  actions: z.array(auditEventView.pick({ action: true, summary: true })),
});

export type AuditFilter = z.infer<typeof auditFilter>;
export type AuditEventView = z.infer<typeof auditEventView>;
export type AuditChoices = z.infer<typeof auditChoices>;
