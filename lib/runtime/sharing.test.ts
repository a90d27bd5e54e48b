import { expect, test } from 'vitest';
import { MillraceError } from '@/lib/errors';
import { ConflictError } from '@/lib/platform/database';
import { GroupCommit } from './group-commit';

function recordingSql(refuse) {
  const transactions = [];
  const transact = async (statements) => {
    const error = refuse?.(statements.map(({ sql }) => sql));
    if (error) throw error;
    transactions.push(statements.map(({ sql }) => sql));
  };
  return { transact, transactions };
}

const writeAll = (sql, names) => {
  const group = new GroupCommit(sql);
  return Promise.allSettled(names.map((name) => group.write({ sql: name, params: [] })));
};

test('writes made in one turn share one transaction', async () => {
  const sql = recordingSql();
  await writeAll(sql, ['a', 'b', 'c']);
  expect(sql.transactions).toEqual([['a', 'b', 'c']]);
});

test('bulky writes go one at a time, with the small ones between them', async () => {
  const sql = recordingSql();
  const group = new GroupCommit(sql);
  const bulky = (name) =>
    new Promise((committed) =>
      group.enlist({ isBulky: true, statements: () => [{ sql: name, params: [] }], committed }),
    );
  await Promise.all([...['A', 'B', 'C'].map(bulky), ...['a', 'b'].map((sql) => group.write({ sql, params: [] }))]);
  expect(sql.transactions).toEqual([['A'], ['a', 'b'], ['B'], ['C']]);
});

test.each([
  ['small write that waits is sent before the last one hears', false, ['sent a', 'sent b', 'told a', 'told b']],
  ['bulky one is sent after that', true, ['sent a', 'told a', 'sent b', 'told b']],
])('a %s', async (_, isBulky, expected) => {
  const events = [];
  const enlist = (sql, more) =>
    group.enlist({ ...more, statements: () => [{ sql, params: [] }], committed: () => events.push(`told ${sql}`) });
  const group = new GroupCommit({
    async transact([{ sql }]) {
      if (events.push(`sent ${sql}`) === 1) enlist('b', { isBulky });
    },
  });
  enlist('a');
  await expect.poll(() => events).toEqual(expected);
});

test("one write's conflict fails no other", async () => {
  const sql = recordingSql((names) => names.includes('c') && new ConflictError());
  const results = await writeAll(sql, ['a', 'b', 'c', 'd']);
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'fulfilled', 'rejected', 'fulfilled']);
  expect(sql.transactions.flat()).toEqual(['a', 'b', 'd']);
});

test('an outage fails the whole group at the first try', async () => {
  let tries = 0;
  const sql = recordingSql(() => ++tries && new MillraceError('DATABASE_UNAVAILABLE', '', { transient: true }));
  expect((await writeAll(sql, ['a', 'b'])).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  expect(tries).toBe(1);
});
