import { expect, test } from 'vitest';
import { audit } from './audit';
import { Report } from './report';
import { workloads } from './workloads';

const call = { inputTokens: 100, outputTokens: 50 };
const entry = { ...call, runId: 'run', costNanos: 600_000, estimated: 0 };
const write = { name: 'send', at: 0 };

/** The breaches found in the evidence of one agent's run, which is sound but for `changes`. */
function breaches({ run = {}, ledger = [entry], calls = [call], writes = [write], accepted = ['run'] }) {
  const total = (amount) => ledger.reduce((sum, row) => sum + amount(row), 0);
  const usage = {
    totalTokens: total((row) => row.inputTokens + row.outputTokens),
    costNanos: total((row) => row.costNanos),
  };
  const report = new Report();
  const evidence = {
    runs: [{ id: 'run', status: 'succeeded', output: '{"reply":"ECHO:sent"}', error: null, ...usage, ...run }],
    ledger,
    accepted: new Map(accepted.map((id) => [id, { kind: 'agent', seconds: 0 }])),
    world: { writes: new Map([['run', writes]]), calls: new Map([['run', calls]]) },
  };
  audit(evidence, workloads('127.0.0.1'), report);
  return report.breached;
}

const huge = { ...call, inputTokens: 20_000 };

test.each([
  ['sound evidence', {}, []],
  ['a lost call that has its estimate', { calls: [call, call], ledger: [entry, { ...entry, estimated: 1 }] }, []],
  ['an accepted run that is not stored', { accepted: ['run', 'other'] }, ['runs lost']],
  ['a run that no caller was given', { accepted: [] }, ['things half done']],
  ['a run that has not ended', { run: { status: 'running' } }, ['runs stuck']],
  ['a failed run', { run: { status: 'failed' } }, ['runs with a wrong result']],
  ['a wrong output', { run: { output: '{}' } }, ['runs with a wrong result']],
  ['a repeated write', { writes: [write, write] }, ['writes sent twice']],
  ['a missing write', { writes: [] }, ['writes never sent']],
  ['a lost call with no estimate', { calls: [call, call] }, ['ledger mismatches']],
  ['a call entered twice', { ledger: [entry, entry] }, ['ledger mismatches']],
  ['a wrong price', { ledger: [{ ...entry, costNanos: 1 }] }, ['ledger mismatches']],
  ['a usage that is not the ledger’s', { run: { totalTokens: 1 } }, ['ledger mismatches']],
  ['overspending behind a low estimate', { calls: [huge], ledger: [{ ...entry, estimated: 1 }] }, ['budgets passed']],
])('the audit judges %s rightly', (_, changes, expected) => {
  expect(breaches(changes)).toEqual(expected);
});
