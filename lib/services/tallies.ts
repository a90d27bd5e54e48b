import type { Sql } from '@/lib/platform/database';

const READ = 'SELECT "count", "endsAt" FROM "Tally" WHERE "key" = ? AND "endsAt" > ?';
const DROP_ENDED = 'DELETE FROM "Tally" WHERE "endsAt" <= ?';
const ADD = `INSERT INTO "Tally" ("key", "count", "endsAt") VALUES (?, ?, ?)
  ON CONFLICT ("key") DO UPDATE SET "count" = "Tally"."count" + "excluded"."count" RETURNING "count", "endsAt"`;

interface Tally {
  count: number;
  endsAt: number;
}

export interface Allowance {
  key: string;
  count: number;
  seconds: number;
  /** How much of it one use takes. 1 by default. */
  takes?: number;
}

/** Rate limits in fixed windows. They are counted in the database, so they hold across processes and restarts. */
export function createTallies(sql: Sql) {
  const read = async (key: string) => (await sql.query<Tally>(READ, [key, new Date()]))[0];
  return {
    has: async (key: string) => (await read(key)) !== undefined,

    /** Uses the allowance. If too little is left, gives the milliseconds until there is, and writes nothing. */
    async use({ key, count, seconds, takes = 1 }: Allowance): Promise<number | undefined> {
      const current = await read(key);
      if (current && current.count + takes > count) return current.endsAt - Date.now();
      if (!current) await sql.transact([{ sql: DROP_ENDED, params: [new Date()] }]);
      const [tally] = await sql.mutate<Tally>(ADD, [key, takes, new Date(Date.now() + seconds * 1000)]);
      return tally && tally.count > count ? tally.endsAt - Date.now() : undefined;
    },

    clear: (key: string) => sql.transact([{ sql: 'DELETE FROM "Tally" WHERE "key" = ?', params: [key] }]),
  };
}
