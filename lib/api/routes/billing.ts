import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import { LIMITS } from '@/lib/limits';
import { monthOf } from '@/lib/months';
import type { WorkspaceServices } from '@/lib/services';
import {
  type AccountSummary,
  accountSummary,
  billingView,
  invoiceView,
  overview,
  reconciledMonth,
} from '@/lib/services/billing/schema';
import { allPages } from '@/lib/services/paging';
import { callRows, overviewRows, statementRows } from '@/lib/services/statements/csv';
import { billedCall, month, statementSummary, statementView } from '@/lib/services/statements/schema';
import { readBytes } from '../body';
import { sendCsv } from '../csv';
import { pageOf, paging } from '../paging';
import { channelRoute, listOf, operatorRoute, type RouteSpec, route } from '../route';

const ofMonth = z.object({ month: month.optional().describe('In UTC. This month by default.') });
const chosen = (query: z.output<typeof ofMonth>) => query.month ?? monthOf(Date.now());
const redirect = z.object({ url: z.string().describe("Stripe's page, to send the person to.") });
const CSV = { method: 'get', query: ofMonth, produces: 'text/csv' } as const;

/** One route for a workspace's own admins, and one for the operator to see the same of any workspace. */
function forBoth<Query extends z.ZodObject>(
  spec: RouteSpec & { query?: Query },
  handle: (workspace: WorkspaceServices, query: z.output<Query>, outgoing: ServerResponse) => unknown,
) {
  const own: RouteSpec & { needs: 'manage' } = { ...spec, needs: 'manage' };
  const any: RouteSpec & { path: `${string}{id}${string}` } = { ...spec, path: `/console/workspaces/{id}${spec.path}` };
  return [
    route(own, ({ workspace, query, outgoing }) => handle(workspace, query as z.output<Query>, outgoing)),
    operatorRoute(any, async ({ services, params, query, outgoing }) => {
      const workspace = services.workspace(params.id);
      await workspace.describe();
      return handle(workspace, query as z.output<Query>, outgoing);
    }),
  ];
}

/** Without a public address, the person goes back to the one that they came by. */
const visit = ({ incoming, user }: { incoming: IncomingMessage; user: { email: string } | null }) => ({
  origin: incoming.headers.origin ?? `http://${incoming.headers.host}`,
  email: user?.email,
});

export const billingRoutes = [
  ...forBoth(
    { method: 'get', path: '/billing', summary: 'Get the plan and the subscription', response: billingView },
    ({ billing }) => billing.describe(),
  ),
  ...forBoth(
    {
      method: 'get',
      path: '/billing/statements',
      summary: 'List monthly statements',
      query: z.object(paging(12)),
      response: pageOf(statementSummary),
    },
    ({ statements }, query) => statements.list(query),
  ),
  ...forBoth(
    { method: 'get', path: '/billing/statement', summary: 'Get a statement', query: ofMonth, response: statementView },
    ({ statements }, query) => statements.get(chosen(query)),
  ),
  ...forBoth({ ...CSV, path: '/billing/statement.csv', summary: 'Download a statement' }, async (ws, query, out) => {
    const statement = await ws.statements.get(chosen(query));
    await sendCsv(out, `statement-${statement.month}.csv`, [statementRows(statement)]);
  }),
  ...forBoth(
    {
      method: 'get',
      path: '/billing/calls',
      summary: 'List the calls that a statement bills',
      query: ofMonth.extend(paging(50)),
      response: pageOf(billedCall),
    },
    ({ statements }, query) => statements.calls(chosen(query), query),
  ),
  ...forBoth({ ...CSV, path: '/billing/calls.csv', summary: "Download a statement's calls" }, (ws, query, out) =>
    sendCsv(out, `calls-${chosen(query)}.csv`, callRows(ws.statements, chosen(query))),
  ),
  ...forBoth(
    { method: 'get', path: '/billing/invoices', summary: "List Stripe's invoices", response: listOf(invoiceView) },
    async ({ billing }) => ({ items: await billing.invoices() }),
  ),
  ...forBoth(
    {
      method: 'get',
      path: '/billing/reconciliation',
      summary: 'Compare the statements with what Stripe was told and invoiced',
      response: listOf(reconciledMonth),
    },
    async ({ billing }) => ({ items: await billing.reconcile() }),
  ),
  ...forBoth(
    {
      method: 'post',
      path: '/billing/sync',
      summary: 'Report usage to Stripe now, and read its state back',
      audit: false,
    },
    ({ billing }) => billing.syncOnRequest(),
  ),
  route(
    { method: 'post', path: '/billing/checkout', summary: 'Begin to subscribe', needs: 'own', response: redirect },
    async (call) => ({ url: await call.workspace.billing.checkout(visit(call)) }),
  ),
  route(
    { method: 'post', path: '/billing/portal', summary: 'Open the customer portal', needs: 'own', response: redirect },
    async (call) => ({ url: await call.workspace.billing.portal(visit(call)) }),
  ),
  operatorRoute(
    {
      method: 'get',
      path: '/console/statements',
      summary: "List every workspace's statement for a month",
      query: ofMonth.extend(paging(50)),
      response: pageOf(accountSummary),
    },
    ({ services, query }) => services.billing.accounts(chosen(query), query),
  ),
  operatorRoute(
    {
      method: 'get',
      path: '/console/statements/total',
      summary: "Add up every workspace's statement for a month",
      query: ofMonth,
      response: overview,
    },
    ({ services, query }) => services.billing.overview(chosen(query)),
  ),
  operatorRoute(
    { ...CSV, path: '/console/statements.csv', summary: "Download every workspace's total for a month" },
    async ({ services, query, outgoing }) => {
      const items: AccountSummary[] = [];
      for await (const some of allPages((page) => services.billing.accounts(chosen(query), page), 100))
        items.push(...some);
      await sendCsv(outgoing, `statements-${chosen(query)}.csv`, [overviewRows(items)]);
    },
  ),
  channelRoute(
    {
      method: 'post',
      path: '/stripe/webhook',
      summary: 'Take a signed event from Stripe',
      headers: z.object({ 'stripe-signature': z.string().optional() }),
    },
    async ({ services, incoming, headers }) =>
      services.billing.receive(await readBytes(incoming, LIMITS.requestBytes), headers['stripe-signature']),
  ),
];
