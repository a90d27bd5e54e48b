import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readSettings } from '@/lib/platform/settings';
import { until } from '../support/app';
import { describeOnSqlite } from '../support/database';
import { errorOf, outputOf, scenario } from '../support/scenario';
import { using } from './servers';

const command = process.execPath;
const everything = {
  command,
  args: [resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js'), 'stdio'],
};
const fragile = { command, args: [resolve('tests/mcp/fragile-server.mjs')] };
const allowing = (...entries: object[]) => ({ MILLRACE_MCP_COMMANDS: JSON.stringify(entries) });

function isAlive(pid: string) {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

describeOnSqlite('an MCP server that a command starts', (fresh) => {
  test('server-everything lists its tools, and answers with text, structure, files and links', async () => {
    const { api } = await scenario(fresh, allowing(everything));
    const call = async (tool: string, args?: object) =>
      outputOf(await api.runOnce(using({ ...everything, tool, arguments: args })));

    const { tools } = outputOf(await api.runOnce(using({ ...everything, operation: 'list' })));
    expect(tools.find(({ name }) => name === 'get-sum').inputSchema.required).toEqual(['a', 'b']);
    expect(await call('echo', { message: 'żółw' })).toEqual({ text: 'Echo: żółw', structured: null, files: [] });
    expect((await call('get-structured-content', { location: 'Chicago' })).structured).toHaveProperty('humidity');
    expect((await call('get-resource-links', { count: 1 })).text).toMatch(/\[Link: .*demo:/);
    expect((await call('get-resource-reference', { resourceType: 'Blob', resourceId: 2 })).files).toHaveLength(1);

    const { text, files } = await call('get-tiny-image');
    expect(text).toContain('[File: image-1.png]');
    expect(files).toMatchObject([{ name: 'image-1.png', mediaType: 'image/png' }]);
    expect(await (await api.send('GET', `/files/${files[0].id}`)).text()).toMatch(/^.PNG/);

    const wrong = await api.runOnce(using({ ...everything, tool: 'get-sum', arguments: { a: 'one' } }));
    expect(errorOf(wrong).code).toBe('MCP_TOOL_ERROR');
  });

  test("it gets the entry's variables and none of Millrace's, and the operator's secret stays hidden", async () => {
    vi.stubEnv('MILLRACE_VAULT_KEY', 'k'.repeat(32));
    onTestFinished(() => void vi.unstubAllEnvs());
    const entry = {
      ...everything,
      env: { MODE: 'safe' },
      workspaceEnv: ['TEAM'],
      secretEnv: { KEY: 'operator-secret' },
    };
    const { api } = await scenario(fresh, allowing(entry));
    const run = await api.runOnce(using({ ...everything, env: { TEAM: 'blue', MODE: 'safe' }, tool: 'get-env' }));
    const { HOME, LOGNAME, PATH, SHELL, TERM, USER, __CF_USER_TEXT_ENCODING, ...rest } = JSON.parse(outputOf(run).text);
    expect(rest).toEqual({ MODE: 'safe', TEAM: 'blue', KEY: '[secret]' });
    expect(JSON.stringify(await api.steps(run))).not.toContain('operator-secret');
  });

  test('anything but an exact match is refused, with the name of the setting', async () => {
    const allowed = { ...fragile, env: { MODE: 'safe' } };
    const { api } = await scenario(fresh, allowing({ ...allowed, secretEnv: { KEY: 'operator-secret' } }));
    for (const change of [
      { command: 'node' },
      { args: [] },
      { args: [...fragile.args, '--more'] },
      { env: {} },
      { env: { MODE: 'other' } },
      { env: { MODE: 'safe', EXTRA: '1' } },
      { env: { MODE: 'safe', KEY: 'operator-secret' } },
    ]) {
      expect(errorOf(await api.runOnce(using({ ...allowed, ...change, tool: 'pid' })))).toMatchObject({
        code: 'COMMAND_NOT_ALLOWED',
        message: expect.stringContaining('MILLRACE_MCP_COMMANDS'),
      });
    }
  });

  test('100 runs at once share one process, another workspace has its own, and a stop ends both', async () => {
    const { app, api } = await scenario(fresh, allowing(fragile));
    const workflow = using({ ...fragile, tool: 'pid' });
    const id = await api.publish(workflow);
    const runs = await Promise.all(Array.from({ length: 100 }, () => api.run(id)));
    const pids = new Set(runs.map((run) => outputOf(run).text));
    expect(pids.size).toBe(1);
    pids.add(outputOf(await (await app.workspace('Other')).runOnce(workflow)).text);
    expect([...pids].map(isAlive)).toEqual([true, true]);
    await app.stop();
    expect([...pids].map(isAlive)).toEqual([false, false]);
  });

  test('a process that dies, in a call or between two, is replaced', async () => {
    const { api } = await scenario(fresh, allowing(fragile));
    const pid = async () => outputOf(await api.runOnce(using({ ...fragile, tool: 'pid' }))).text;
    const first = await pid();
    expect(errorOf(await api.runOnce(using({ ...fragile, tool: 'die' }))).code).toBe('OUTCOME_UNKNOWN');
    const second = await pid();
    process.kill(Number(second), 'SIGKILL');
    await until(() => !isAlive(second), 'the process to end');
    expect(new Set([first, second, await pid()]).size).toBe(3);
  });

  test.each([
    ['a read begins again', true],
    ['a write asks a person', false],
  ])('when the signal that stops the server ends the process too, %s', async (_, readOnly) => {
    const folder = await mkdtemp(join(tmpdir(), 'millrace-mcp-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    const file = join(folder, 'pid');
    const hanging = { command, args: [...fragile.args, file] };
    const { app, api } = await scenario(fresh, allowing(hanging));
    const run = await api.begin(await api.publish(using({ ...hanging, tool: 'hang', readOnly })));
    const pid = await until(() => existsSync(file) && Number(readFileSync(file, 'utf8')), 'the call');
    process.kill(pid, 'SIGTERM');
    await app.restart();
    if (!readOnly) {
      await until(async () => (await api.approvals(run)).length, 'the question');
      expect(await api.approvals(run)).toMatchObject([{ kind: 'outcome-unknown' }]);
      await api.decide(run, 'approve');
    }
    expect(outputOf(await api.settled(run)).text).toBe('Done');
  });

  test('a program that is missing, or ends at once, leaves no doubt', async () => {
    const [missing, brief] = [{ command: resolve('tests/mcp/absent') }, { command, args: ['-e', '0'] }];
    const { api } = await scenario(fresh, allowing(missing, brief));
    expect(errorOf(await api.runOnce(using({ ...missing, tool: 't' }))).message).toContain('could not be started');
    expect(errorOf(await api.runOnce(using({ ...brief, tool: 't' }))).code).toBe('CONNECTION_LOST');
  });
});

test.each([
  ['[{"secretEnv": {"KEY": "hush"', 'must be a JSON list'],
  ['[{"command": "x", "secretEnv": {"KEY": ["hush"]}}]', 'entry 1, secretEnv, KEY'],
  ['[{"command": "x", "workspaceEnv": ["KEY"], "secretEnv": {"KEY": "hush"}}]', 'named twice'],
])('the setting %s stops the start, and is not quoted', (MILLRACE_MCP_COMMANDS, fault) => {
  const read = () => readSettings({ MILLRACE_MCP_COMMANDS });
  expect(read).toThrow(fault);
  expect(read).not.toThrow('hush');
});
