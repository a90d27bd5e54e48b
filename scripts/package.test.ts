import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { extract } from 'tar';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import manifest from '@/package.json';
import { freePorts } from '@/tests/support/daemon';
import { until } from '@/tests/support/until';
import { ROOT } from './stages/run.mjs';

const run = promisify(execFile);
/** Packing builds the product, if no other test has. */
const PACK_MS = 300_000;

let project: string;
let installed: string;
let packed: string[];

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => statSync(join(folder, path)).isFile());
const read = (path: string) => readFileSync(join(installed, path), 'utf8');

// As npm would install it, but with links to the clone's copies of its dependencies, and of nothing else.
beforeAll(async () => {
  project = mkdtempSync(join(tmpdir(), 'millrace-package-'));
  installed = join(project, 'node_modules/millrace');
  const { stdout } = await run('npm', ['pack', '--silent', '--pack-destination', project], { cwd: ROOT });
  mkdirSync(installed, { recursive: true });
  await extract({ file: join(project, stdout.trim()), cwd: installed, strip: 1 });
  packed = filesIn(installed);
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(project, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), link);
  }
  return () => rmSync(project, { recursive: true });
}, PACK_MS);

it('packs no test, benchmark, cache or source map, and does not name the folder that it was built in', () => {
  const unwanted = /\.test\.|\.map$|stamp$|cache\/|^dist\/(bench|chaos)|^(lib|app|components|data)\//;
  expect(packed.filter((path) => unwanted.test(path))).toEqual([]);
  // A clone in a folder such as /app would be found in any route's name.
  const named = [`"${ROOT}"`, `${ROOT}/node_modules`, `${ROOT}/generated`];
  expect(packed.filter((path) => named.some((name) => read(path).includes(name)))).toEqual([]);
});

it('packs or depends on all that the bundles import', () => {
  const bundles = packed.filter((path) => path.startsWith('dist/') && path !== 'dist/widget.js');
  const imports = /(?:^import .*from |^} from |^import |await import\(|import\.meta\.resolve\()"([^"$]+)"/gm;
  const names = new Set(bundles.flatMap((path) => [...read(path).matchAll(imports)].map(([, name = '']) => name)));
  const isThere = (name: string) =>
    isBuiltin(name) || packed.includes(join('dist', name)) || Object.hasOwn(manifest.dependencies, name);
  expect(names).toContain('better-sqlite3');
  expect([...names].filter((name) => !isThere(name))).toEqual([]);
});

it('serves the pages and the widget, runs code, and keeps its data outside the package', async () => {
  const [port] = await freePorts(1);
  const options = { cwd: project, env: { PATH: process.env.PATH, PORT: `${port}` } };
  const millrace = join(installed, manifest.bin.millrace);
  const server = spawn(millrace, ['start'], { ...options, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'exit');
  onTestFinished(async () => {
    server.kill('SIGKILL');
    await ended;
  });
  let output = '';
  server.stdout.on('data', (text) => {
    output += text;
  });
  await until(() => output.includes('/setup#token='), 'the setup link');

  const url = `http://127.0.0.1:${port}`;
  const script = /\/_next\/static\/[^"]+\.js/.exec(await (await fetch(`${url}/setup`)).text())?.[0];
  for (const path of ['/setup', script, '/icon.svg', '/api/auth/csrf', '/chat/widget.js'])
    expect([path, (await fetch(url + path)).status]).toEqual([path, 200]);

  const { apiKey } = JSON.parse((await run(millrace, ['workspace', 'create', 'Shop', '--json'], options)).stdout);
  const post = async (path: string, body = {}) => {
    const headers = { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' };
    return (await fetch(`${url}/api/v1${path}`, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  };
  const nodes = [
    { id: 'begin', type: 'start', config: {} },
    { id: 'sum', type: 'code', config: { code: 'return 6 * 7;' } },
  ];
  const { id } = await post('/workflows', { format: 1, name: 'Sum', nodes, edges: [{ from: 'begin', to: 'sum' }] });
  await post(`/workflows/${id}/publish`);
  expect(await post(`/workflows/${id}/runs?wait=20`, { input: {} })).toMatchObject({ output: 42 });

  expect(filesIn(join(project, 'data'))).toContain('millrace.db');
  expect(filesIn(installed)).toEqual(packed);
});
