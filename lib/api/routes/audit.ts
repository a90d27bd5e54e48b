import type { AuditLog } from '@/lib/services/audit';
import { type AuditFilter, auditChoices, auditEventView, auditFilter } from '@/lib/services/audit/schema';
import { sendCsv } from '../csv';
import { pageOf, paging } from '../paging';
import { operatorRoute, route } from '../route';

const COLUMNS = Object.keys(auditEventView.shape) as (keyof typeof auditEventView.shape)[];

async function* rowsOf(log: AuditLog, filter: AuditFilter) {
  yield [COLUMNS];
  for await (const events of log.pages(filter)) {
    const rows = events.map((event) => ({ ...event, details: JSON.stringify(event.details) }));
    yield rows.map((row) => COLUMNS.map((column) => row[column]));
  }
}

const listing = { method: 'get', query: auditFilter.extend(paging(50)), response: pageOf(auditEventView) } as const;
const choosing = { method: 'get', response: auditChoices } as const;
const exporting = { method: 'get', query: auditFilter, produces: 'text/csv', audit: {} } as const;

export const auditRoutes = [
  route({ ...listing, path: '/audit', summary: 'Read the audit log', needs: 'manage' }, ({ workspace, query }) =>
    workspace.audit.list(query),
  ),
  route(
    { ...choosing, path: '/audit/choices', summary: "List the audit log's actors and actions", needs: 'manage' },
    ({ workspace }) => workspace.audit.choices(),
  ),
  route(
    { ...exporting, path: '/audit/export', summary: 'Export the audit log', needs: 'manage' },
    ({ workspace, query, outgoing }) => sendCsv(outgoing, 'audit-log.csv', rowsOf(workspace.audit, query)),
  ),
  operatorRoute(
    { ...listing, path: '/instance/audit', summary: "Read the instance's audit log" },
    ({ services, query }) => services.instanceAudit.list(query),
  ),
  operatorRoute(
    {
      ...choosing,
      path: '/instance/audit/choices',
      summary: "List the actors and actions of the instance's audit log",
    },
    ({ services }) => services.instanceAudit.choices(),
  ),
  operatorRoute(
    { ...exporting, path: '/instance/audit/export', summary: "Export the instance's audit log" },
    ({ services, query, outgoing }) => sendCsv(outgoing, 'audit-log.csv', rowsOf(services.instanceAudit, query)),
  ),
];
