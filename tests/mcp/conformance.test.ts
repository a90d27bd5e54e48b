import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeOnSqlite } from '../support/database';
import { scenario } from '../support/scenario';
import { using } from './servers';

const SUITE = 'node_modules/@modelcontextprotocol/conformance/dist/index.js';

describeOnSqlite("the conformance suite's client scenarios", (fresh) => {
  test.each([
    ['initialize', { operation: 'list' }, ['mcp-client-initialization']],
    ['tools_call', { tool: 'add_numbers', arguments: { a: 2, b: 3 } }, ['tool-add-numbers']],
    ['sse-retry', { tool: 'test_reconnection' }, ['client-sse-graceful-reconnect', 'client-sse-last-event-id']],
  ])('%s passes', async (name, config, expected) => {
    const { app, api, env } = await scenario(fresh);
    const id = await api.publish(using({ url: '{{ $json.url }}', ...config }));
    const RUNS_URL = `${app.server.url}/api/v1/workflows/${id}/runs?wait=25`;
    const results = join(env.MILLRACE_DATA_DIR, 'conformance');
    const client = `"${process.execPath}" tests/mcp/conformance-client.mjs`;
    const args = ['client', '--scenario', name, '--command', client, '--output-dir', results];
    await new Promise((done) =>
      execFile(
        process.execPath,
        ['--import', './tests/mcp/listen-on-loopback.mjs', SUITE, ...args],
        { env: { RUNS_URL, API_KEY: api.apiKey } },
        done,
      ),
    );

    expect((await api.ok('GET', '/runs')).items).toMatchObject([{ status: 'succeeded' }]);
    const checks = JSON.parse(readFileSync(join(results, readdirSync(results)[0] ?? '', 'checks.json'), 'utf8'));
    // A busy machine may make the client late to reconnect. Nothing makes it early.
    const judged = checks.filter(({ id, status }) => status !== 'INFO' && id !== 'client-sse-retry-timing');
    expect(judged.map(({ id, status }) => [id, status])).toEqual(expected.map((id) => [id, 'SUCCESS']));
    expect(checks.filter(({ details }) => details?.tooEarly)).toEqual([]);
  });
});
