import { defineConfig } from 'vitest/config';

const BUILT = ['node_modules', '.next', 'dist'];
/** Ids never go back in time, so a file that sets the clock ahead needs a process of its own. */
const SETTING_THE_CLOCK = [
  'lib/platform/ids.test.ts',
  'tests/api/account-mail.test.ts',
  'tests/billing/*.test.ts',
  'tests/browser/billing.test.ts',
  'tests/cluster/freezing.test.ts',
  'tests/console/workspace-data.test.ts',
  'tests/runtime/mishaps.test.ts',
];

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    setupFiles: ['tests/support/seed.ts'],
    testTimeout: 30_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 15_000 } },
    projects: [
      // Loading the server again for each file would take longer than most files do.
      {
        extends: true,
        test: { name: 'shared', include: ['**/*.test.ts'], exclude: [...BUILT, ...SETTING_THE_CLOCK], isolate: false },
      },
      { extends: true, test: { name: 'clock', include: SETTING_THE_CLOCK } },
    ],
  },
});
