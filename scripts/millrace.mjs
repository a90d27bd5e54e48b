#!/usr/bin/env node
// The command of an installed package. That comes built, and its folder may be read-only, so no stage runs here.

// Paths are taken from where this runs, even inside another project's npm script.
delete process.env.INIT_CWD;

if (process.argv.length === 3 && process.argv[2] === 'start') await import('./serve.mjs');
else await import('../dist/cli.js');
