import { decimal } from '@/lib/money';
import type { AccountSummary } from '../billing/schema';
import type { Statements } from '.';
import type { StatementView } from './schema';

type Row = (string | number | boolean | null)[];

export function statementRows({ periods, totalCents }: StatementView): Row[] {
  return [
    ['From', 'To', 'Plan', 'Item', 'Quantity', 'USD'],
    ...periods.flatMap(({ from, to, plan, lines }) =>
      lines.map(({ description, quantity, nanos }) => [from, to, plan, description, quantity, decimal(nanos, 9)]),
    ),
    [null, null, null, 'Total, rounded to cents', null, decimal(totalCents, 2)],
  ];
}

/** A page at a time, so that a month of any size takes little memory. */
export async function* callRows(statements: Statements, month: string): AsyncGenerator<Row[]> {
  yield [['Call', 'Time', 'Run', 'Step', 'Model', 'Input tokens', 'Output tokens', 'USD before markup', 'Estimated']];
  let before: string | undefined;
  do {
    const { items, next } = await statements.calls(month, { before, limit: 2000 });
    yield items.map((call) => [
      ...[call.id, call.createdAt, call.runId, call.step, call.model],
      ...[call.inputTokens, call.outputTokens, decimal(call.costNanos, 9), call.estimated],
    ]);
    before = next ?? undefined;
  } while (before);
}

export function overviewRows(accounts: AccountSummary[]): Row[] {
  return [
    ['Month', 'Workspace', 'Name', 'Runs', 'Model calls', 'Model USD before markup', 'Total USD', 'Subscription'],
    ...accounts.map(({ month, id, name, runs, calls, modelNanos, totalCents, status }) => [
      ...[month, id, name, runs, calls],
      ...[decimal(modelNanos, 9), decimal(totalCents, 2), status],
    ]),
  ];
}
