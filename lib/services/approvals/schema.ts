import { z } from 'zod';
import { APPROVAL_KINDS, AUDIENCES } from '@/lib/engine/question';
import { inputField } from '@/lib/graph/inputs';

const values = z.record(z.string(), z.unknown());

export const approvalView = z
  .object({
    id: z.string(),
    runId: z.string(),
    workflowId: z.string(),
    workflowName: z.string(),
    node: z.string(),
    nodeName: z.string().describe('The title of its card on the canvas.'),
    kind: z.enum(APPROVAL_KINDS),
    audience: z.enum(AUDIENCES),
    assignees: z.array(z.string()).describe('E-mail addresses and roles. With none, every approver may decide.'),
    prompt: z.string(),
    fields: z.array(inputField),
    tool: z.object({ name: z.string(), arguments: values, fixed: values, schema: values }).nullable(),
    status: z.enum(['open', 'approved', 'rejected', 'timeout', 'withdrawn']),
    values: values.nullable(),
    decidedBy: z.string().nullable().describe("A person's e-mail address, or the name of an API key."),
    createdAt: z.iso.datetime(),
    expiresAt: z.iso.datetime().nullable(),
    decidedAt: z.iso.datetime().nullable(),
  })
  .meta({ id: 'Approval' });

export const decision = z.strictObject({
  decision: z.enum(['approve', 'reject']),
  values: values
    .optional()
    .describe("A question's fields, or changed arguments for a tool call. Those left out stay as the model gave them."),
  omit: z.array(z.string()).optional().describe('Arguments that the model gave, and that the tool is to go without.'),
});

export type ApprovalView = z.infer<typeof approvalView>;
export type Decision = z.infer<typeof decision>;
