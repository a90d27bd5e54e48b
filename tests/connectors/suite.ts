import { expect } from 'vitest';
import { useApp } from '../api/suite';
import type { Fresh } from '../support/database';
import { line, node } from '../support/flows';

/** A server that may reach loopback. `run` runs one node, with its input as `$json`. */
export function useConnectors(fresh: Fresh, settings = () => ({})) {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1', ...settings() }));
  const run = (type: string, config, input = {}, rest = {}) =>
    suite.api.runOnce(line([node('it', type, config, rest)]), input);
  return { suite, run };
}

export const failing = (code: string, message = /./) => ({
  status: 'failed',
  error: { code, message: expect.stringMatching(message) },
});
