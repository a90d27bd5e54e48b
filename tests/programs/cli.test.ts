import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeOnSqlite } from '../support/database';
import { ask, line, node } from '../support/flows';
import { sendJson, serve } from '../support/loopback';
import { scenario } from '../support/scenario';

const greeter = (text) => line([node('say', 'message', { text })], { name: 'Greet ü' });

/** A server, and the bundled command as it is called from a folder of workflow files. */
async function repository(fresh) {
  const { app, api, env } = await scenario(fresh);
  const folder = join(env.MILLRACE_DATA_DIR, 'repository');
  mkdirSync(folder);
  const variables = { INIT_CWD: folder, MILLRACE_URL: app.server.url, MILLRACE_KEY: api.apiKey };
  return {
    api,
    write: (name, file) => writeFileSync(join(folder, name), typeof file === 'string' ? file : JSON.stringify(file)),
    read: (name) => readFileSync(join(folder, name), 'utf8'),
    cli: (...args) =>
      new Promise((resolve) =>
        execFile(process.execPath, ['dist/cli.js', ...args], { env: variables }, (error, stdout, stderr) =>
          resolve({ code: error?.code ?? 0, stdout, stderr }),
        ),
      ),
    named: async (name) => (await api.ok('GET', '/workflows')).items.find((item) => item.name === name),
  };
}

describeOnSqlite('the commands for workflow files', (fresh) => {
  test('check tells of every file, offline or with what the server knows, and push sends none if one fails', async () => {
    const { cli, write, named } = await repository(fresh);
    write('a.json', greeter('${variable.MISSING}'));
    expect(await cli('check', 'a.json', '--offline')).toMatchObject({ code: 0, stdout: 'a.json: passes offline\n' });
    write('b.json', '{"format": 1,');
    write('c.json', line([], { name: 'Sound' }));
    const { code, stderr } = await cli('push', '.');
    expect(stderr).toMatch(/^a.json: error UNKNOWN_RESOURCE at "say": .*\nb.json: .*\n.*2 of 3/s);
    expect([code, await named('Sound')]).toEqual([1, undefined]);
    expect(await cli('check', 'c.json', '--key', 'wrong')).toMatchObject({ code: 2 });
  });

  test('a file goes there and back unchanged, and a push loses nothing that only the server has', async () => {
    const { api, cli, write, read, named } = await repository(fresh);
    write('mine.json', greeter('One'));
    expect((await cli('push', 'mine.json', '--publish')).stdout).toMatch(/created wf_.*\n.*version 1 is live/);
    const { id } = await named('Greet ü');
    await cli('pull', 'Greet ü');
    expect(JSON.parse(read('mine.json'))).toEqual(greeter('One'));
    expect((await cli('push', '.')).stdout).toBe(`mine.json: unchanged ${id}\n`);

    const theirs = line(
      [
        node('get', 'http', {
          url: 'https://a.example',
          headers: { Authorization: 'Bearer sk-live-0123456789abcdef' },
        }),
      ],
      { name: 'Greet ü' },
    );
    await api.ok('PUT', `/workflows/${id}`, theirs);
    expect(await cli('push', '.')).toMatchObject({ code: 3, stderr: expect.stringContaining('Pull them first') });
    expect((await cli('pull', id, '--dir', 'out')).stderr).toContain('was left out');
    expect(read('out/greet-ü.json')).not.toContain('sk-live');
    write('out/greet-ü.json', greeter('Two'));
    expect(await cli('pull', '--dir', 'out')).toMatchObject({ code: 3, stderr: expect.stringContaining('not pushed') });
    expect(await cli('push', 'out')).toMatchObject({ code: 3, stderr: expect.stringContaining('has a secret') });
    expect((await api.ok('GET', `/workflows/${id}`)).file).toEqual(theirs);
    expect((await cli('push', 'out', '--force')).stdout).toContain('updated');
  });

  test('run goes on waiting while the server is away', async () => {
    const { cli } = await repository(fresh);
    const { url } = await serve((_, response, count) => {
      if (count === 2) return response.destroy();
      sendJson(response, {
        id: 'run_1',
        ...(count === 1 ? { status: 'running' } : { status: 'succeeded', output: 7 }),
      });
    });
    expect(await cli('run', 'wf_1', '--url', url)).toMatchObject({ code: 0, stdout: '7\n' });
  });

  test('run prints the output of a file or of the live version, and its exit code says how the run went', async () => {
    const { api, cli, write } = await repository(fresh);
    await api.publish(greeter('Live'));
    write('a.json', greeter('Hello {{ $json.name }}'));
    expect(JSON.parse((await cli('run', 'a.json', '--input', '{"name":"Ann"}')).stdout)).toEqual({ text: 'Hello Ann' });
    const waits = await api.publish(line([ask('sure')]));
    const [live, failed, waiting] = await Promise.all([
      cli('run', 'Greet ü'),
      cli('run', 'a.json'),
      cli('run', waits, '--timeout', '0.001'),
    ]);
    expect(JSON.parse(live.stdout)).toEqual({ text: 'Live' });
    expect([failed.code, waiting.code]).toEqual([1, 4]);
    expect(failed.stderr).toContain('The run failed at "say".');
  });
});
