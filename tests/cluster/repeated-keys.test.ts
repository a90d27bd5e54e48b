import { expect, onTestFinished, test } from 'vitest';
import { ConflictError, openDatabase } from '@/lib/platform/database';
import { readSettings } from '@/lib/platform/settings';
import { GroupCommit } from '@/lib/runtime/group-commit';
import { insertIdempotencyKey } from '@/lib/runtime/journal';
import { describeOnPostgresql } from '../support/database';

// Callers repeat their requests when commits are slow, so repeats must not make commits slower still.
describeOnPostgresql('a shared commit', (fresh) => {
  test('takes two more transactions however many of its idempotency keys are repeats', async () => {
    const { sql, close } = await openDatabase(readSettings(await fresh()));
    onTestFinished(close);
    let transactions = 0;
    const group = new GroupCommit({ ...sql, transact: (statements) => ++transactions && sql.transact(statements) });
    const store = (n) =>
      group.write(insertIdempotencyKey({ id: `${n}`, workspaceId: 'w', workflowId: 'f' }, `${n >> 1}`));

    const outcomes = await Promise.allSettled(Array.from({ length: 40 }, (_, n) => store(n)));
    expect(outcomes.map(({ reason }) => reason instanceof ConflictError)).toEqual(outcomes.map((_, n) => n % 2 === 1));
    expect(await sql.query('SELECT "key" FROM "IdempotencyKey"', [])).toHaveLength(20);
    expect(transactions).toBe(3);
  });
});
