import { hashPassword } from '@/lib/platform/crypto';
import { addMember } from '../support/people';
import { scenario } from '../support/scenario';

export const PROOF = { current: 'correct horse' };
const passwordHash = await hashPassword(PROOF.current);

/** An installation on which no private host is allowed, with a tenant and a signed-in operator. */
export async function withOperator(fresh, settings = {}) {
  const made = await scenario(fresh, { MILLRACE_ALLOW_HOSTS: '', ...settings });
  const operator = await addMember(await made.app.workspace('Own'), 'owner', { isOperator: true, passwordHash });
  const grant = ({ id }, grants) => operator.ok('PUT', `/console/workspaces/${id}/grants`, grants);
  const rows = (sql, ...params) => made.app.server.platform.database.sql.query(sql, params);
  return { ...made, operator, grant, rows };
}
