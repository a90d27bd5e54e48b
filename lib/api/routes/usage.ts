import { type CallView, callView, daysOf, usageFilter, usageReport, usageView } from '@/lib/services/usage/schema';
import { sendCsv } from '../csv';
import { pageOf, paging } from '../paging';
import { route } from '../route';
import { capRoutes } from './caps';

const reading = { method: 'get', needs: 'read' } as const;

const COLUMNS = Object.keys(callView.shape) as (keyof CallView)[];

/** A cost is written out in full, where JavaScript would give 1e-7, and an unknown one is left empty. */
async function* rowsOf(batches: AsyncIterable<CallView[]>) {
  yield [COLUMNS];
  for await (const calls of batches)
    yield calls.map((call) =>
      COLUMNS.map((name) => (name === 'costUsd' ? (call.costUsd?.toFixed(9) ?? null) : call[name])),
    );
}

export const usageRoutes = [
  route({ ...reading, path: '/usage', summary: "Get this month's usage", response: usageView }, ({ workspace }) =>
    workspace.usage.thisMonth(),
  ),
  route(
    {
      ...reading,
      path: '/usage/report',
      summary: 'Get usage by day, workflow, model and channel',
      query: usageFilter,
      response: usageReport,
    },
    ({ workspace, query }) => workspace.usage.report(query),
  ),
  route(
    {
      ...reading,
      path: '/usage/calls',
      summary: 'List single calls to models, newest first',
      query: usageFilter.safeExtend(paging(50)),
      response: pageOf(callView),
    },
    ({ workspace, query: { before, limit, ...filter } }) => workspace.usage.calls(filter, { before, limit }),
  ),
  route(
    {
      ...reading,
      path: '/usage/export',
      summary: 'Export single calls as CSV',
      query: usageFilter,
      produces: 'text/csv',
    },
    ({ workspace, query, outgoing }) => {
      const { from, to } = daysOf(query);
      return sendCsv(outgoing, `usage-${from}-to-${to}.csv`, rowsOf(workspace.usage.allCalls(query)));
    },
  ),
  ...capRoutes,
];
