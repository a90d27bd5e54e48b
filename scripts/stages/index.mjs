// From a fresh clone to a runnable product. Nothing here may import a package before the install stage has run.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from './bundle.mjs';
import { fingerprint } from './fingerprint.mjs';
import { generate } from './generate.mjs';
import { install } from './install.mjs';
import { withLock } from './lock.mjs';
import { buildPages } from './pages.mjs';
import { ROOT } from './run.mjs';
import { bundleWidget } from './widget.mjs';

const SCHEMA = ['package-lock.json', 'prisma', 'scripts'];
const LIBRARY = [...SCHEMA, 'tsconfig.json', 'lib'];

// A stage's stamp lies among its output, so deleting the output runs the stage again.
const INSTALL = {
  title: 'Checking packages',
  inputs: ['package-lock.json'],
  stamp: 'node_modules/.stamp',
  run: install,
};
const GENERATE = { title: 'Generating the database clients', inputs: SCHEMA, stamp: 'generated/.stamp', run: generate };
const PROGRAMS = {
  title: 'Bundling the server and the CLI',
  inputs: [...LIBRARY, 'inngest', 'server.ts', 'cli.ts'],
  stamp: 'dist/.stamp',
  async run() {
    const written = await bundle({
      server: 'server.ts',
      cli: 'cli.ts',
      'sandbox-worker': 'lib/platform/sandbox/sandbox-worker.js',
      'commit-worker': 'lib/platform/database/sqlite-commit-worker.ts',
      'index-worker': 'lib/knowledge/memory/worker.ts',
      'document-parser': 'lib/documents/parser/main.ts',
      calculator: 'lib/nodes/aside/main.ts',
      'workflow-importer': 'lib/services/workflows/importer/main.ts',
    });
    // dist also holds old chunks and the benchmark, which a package must not.
    const packed = [...written.filter((name) => name.endsWith('.js')), 'widget.js'];
    writeFileSync(join(ROOT, 'dist/.npmignore'), ['*', ...packed.map((name) => `!${name}`)].join('\n'));
  },
};
const WIDGET = {
  title: 'Bundling the chat widget',
  inputs: [...LIBRARY, 'components/widget', 'components/chat'],
  stamp: 'dist/.widget-stamp',
  run: bundleWidget,
};
const PAGES = {
  title: 'Building the pages',
  inputs: [...LIBRARY, 'app', 'components', 'public', 'auth.ts', 'next.config.mjs', 'postcss.config.mjs'],
  stamp: '.next/.stamp',
  run: buildPages,
};
const BENCH = {
  title: 'Bundling the benchmark',
  inputs: [...LIBRARY, 'bench', 'tests/support'],
  stamp: 'dist/.bench-stamp',
  run: () => bundle({ bench: 'bench/main.ts' }, { vitest: './bench/suites/survey/without-vitest.ts' }),
};
const CHAOS = {
  title: 'Bundling the chaos harness',
  inputs: [...BENCH.inputs, 'chaos'],
  stamp: 'dist/.chaos-stamp',
  run: () => bundle({ chaos: 'chaos/main.ts' }),
};

function isCurrent({ inputs, stamp }) {
  const path = join(ROOT, stamp);
  return existsSync(path) && readFileSync(path, 'utf8') === fingerprint(ROOT, inputs);
}

async function ensure(...stages) {
  for (const stage of stages) {
    if (isCurrent(stage)) continue;
    await withLock(join(ROOT, 'dist/.lock'), async () => {
      if (isCurrent(stage)) return;
      console.error(`${stage.title}…`);
      // Taken first, so that an edit made during the stage is noticed next time.
      const built = fingerprint(ROOT, stage.inputs);
      rmSync(join(ROOT, stage.stamp), { force: true });
      await stage.run();
      writeFileSync(join(ROOT, stage.stamp), built);
    }).catch((error) => {
      // The stage's own program has said what went wrong, and a stack from here would push that off the screen.
      console.error(`\n${stage.title} failed: ${error.message}\nRun the command again to go on from this step.`);
      process.exit(1);
    });
  }
}

export const ensureInstalled = () => ensure(INSTALL);
export const ensureGenerated = () => ensure(INSTALL, GENERATE);
export const ensureBundled = () => ensure(INSTALL, GENERATE, PROGRAMS);
/** Everything that `npm start` serves. Any number of processes may call this at once. */
export const ensureBuilt = () => ensure(INSTALL, GENERATE, PROGRAMS, WIDGET, PAGES);
export const ensureBench = () => ensure(INSTALL, GENERATE, PROGRAMS, WIDGET, PAGES, BENCH);
export const ensureChaos = () => ensure(INSTALL, GENERATE, PROGRAMS, CHAOS);
