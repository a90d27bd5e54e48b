import { spawn, spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { ensureChaos } from './stages/index.mjs';
import { ROOT } from './stages/run.mjs';

await ensureChaos();

// The disk that gets filled is mounted in a namespace of its own, so that nothing else sees it and it ends with the run.
const unshare = process.getuid() === 0 ? ['--mount'] : ['--mount', '--map-current-user', '--keep-caps'];
const mayMount = spawnSync('unshare', [...unshare, 'mount', '-t', 'tmpfs', 'tmpfs', tmpdir()]).status === 0;
const harness = [process.execPath, 'dist/chaos.js', ...process.argv.slice(2)];
const [program, ...args] = mayMount ? ['unshare', ...unshare, ...harness] : harness;

const env = { ...process.env, MILLRACE_CHAOS_OWN_MOUNTS: mayMount ? 'yes' : '' };
const child = spawn(program, args, { cwd: ROOT, env, stdio: 'inherit' });
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
child.on('exit', (code) => process.exit(code ?? 1));
