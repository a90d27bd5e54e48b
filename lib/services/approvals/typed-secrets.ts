// An approval, for those who see its run without the secrets that were typed into the workflow.
import { isDeepStrictEqual } from 'node:util';
import { MillraceError } from '@/lib/errors';
import { asText, fieldOf } from '@/lib/json';
import { MASK } from '@/lib/platform/secrets';
import { hiddenFrom, type Reader } from '../runs/typed-secrets';
import type { ApprovalView, Decision } from './schema';

export async function approvalsFor(reader: Reader, approvals: ApprovalView[]): Promise<ApprovalView[]> {
  const shown = [...approvals];
  for (const runId of new Set(approvals.map((approval) => approval.runId))) {
    const secrets = await hiddenFrom(reader, runId);
    for (const [index, approval] of approvals.entries()) {
      const { prompt, fields, tool, values } = approval;
      if (approval.runId === runId) shown[index] = { ...approval, ...secrets.mask({ prompt, fields, tool, values }) };
    }
  }
  return shown;
}

export const approvalFor = async (reader: Reader, approval: ApprovalView) =>
  (await approvalsFor(reader, [approval]))[0] as ApprovalView;

/** A form sends back what it was shown, and the run must get the value that stood behind that. */
export async function decisionOf(reader: Reader, approval: ApprovalView, decision: Decision): Promise<Decision> {
  const { runId, tool, fields } = approval;
  if (decision.decision === 'reject' || !decision.values) return decision;
  const secrets = await hiddenFrom(reader, runId);
  const offered = tool?.arguments ?? Object.fromEntries(fields.map((field) => [field.name, field.default]));
  const values = Object.entries(decision.values).map(([name, given]) => {
    const real = fieldOf(offered, name);
    const shown = secrets.mask(real);
    if (isDeepStrictEqual(shown, real) || !asText(given).includes(MASK)) return [name, given];
    if (isDeepStrictEqual(shown, given)) return [name, real];
    const message = `"${name}" holds a secret that you cannot see. Leave it as it is, or write it without ${MASK}.`;
    throw new MillraceError('INVALID_INPUT', message, { details: { field: name } });
  });
  return { ...decision, values: Object.fromEntries(values) };
}
