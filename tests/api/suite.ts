import { afterAll, beforeAll } from 'vitest';
import { type App, type Client, startApp } from '../support/app';
import type { Fresh } from '../support/database';

/** One server with two workspaces for a whole `describe` block. The fields are set before its first test. */
export function useApp(fresh: Fresh) {
  const suite = {} as { env: Record<string, string>; app: App; api: Client; other: Client };
  beforeAll(async () => {
    suite.env = await fresh();
    suite.app = await startApp(suite.env);
    suite.api = await suite.app.workspace('Ours');
    suite.other = await suite.app.workspace('Theirs');
  }, 60_000);
  afterAll(() => suite.app.stop());
  return suite;
}

export const refusal = (status: number, code: string, more = {}) => ({ status, body: { error: { code, ...more } } });
