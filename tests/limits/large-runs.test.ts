import { expect, it } from 'vitest';
import { useApp } from '../api/suite';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { line, set } from '../support/flows';

describeOnSqlite('a run that makes data faster than it is stored', (fresh) => {
  const suite = useApp(fresh);

  it('waits for its commits, so that none of them holds all of it', async () => {
    const steps = Array.from({ length: 10 }, (_, n) => set(`s${n}`, `{{ '${n}'.padEnd(4e6) }}`));
    const run = await suite.api.runOnce(line([...steps, set('end', '{{ s0[0] + s9[0] }}')]));
    expect(run.output).toBe('09');
    const query = 'SELECT MAX(LENGTH("body")) AS "most" FROM "JournalSegment" WHERE "runId" = ?';
    const [{ most }] = await suite.app.server.platform.database.sql.query(query, [run.id]);
    expect(most).toBeLessThan(21e6);
  });
});

describeOnBothDatabases('a long output', (fresh) => {
  const suite = useApp(fresh);

  it('is stored once, and read back whole', async () => {
    const rows = Array.from({ length: 30_000 }, (_, n) => ({ n, name: `Bolt number ${n} of the series` }));
    const run = await suite.api.runOnce(line([set('echo', { rows: '{{ $json.rows }}' })]), { rows });
    expect(run.output).toEqual({ rows });
    expect(await suite.api.ok('GET', `/runs/${run.id}`)).toEqual(run);
    const { sql } = suite.app.server.platform.database;
    expect(await sql.query('SELECT "output" FROM "Run" WHERE "id" = ?', [run.id])).toEqual([{ output: null }]);
  });
});
