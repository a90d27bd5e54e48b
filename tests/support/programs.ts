import { describe, it } from 'vitest';
import { onPath } from './on-path';

const PROGRAMS = {
  chromium: {
    find: () => process.env.MILLRACE_TEST_CHROMIUM || onPath('chromium', 'chromium-browser', 'google-chrome'),
    install: 'apt-get install chromium, or set MILLRACE_TEST_CHROMIUM to its path',
  },
  mailpit: {
    find: () => process.env.MILLRACE_TEST_MAILPIT || onPath('mailpit'),
    install: 'micromamba install -c conda-forge mailpit, or set MILLRACE_TEST_MAILPIT to its path',
  },
  ollama: {
    find: () => process.env.MILLRACE_TEST_OLLAMA || onPath('ollama'),
    install: 'micromamba install -c conda-forge ollama, or set MILLRACE_TEST_OLLAMA to its path',
  },
  seaweedfs: {
    find: () => process.env.MILLRACE_TEST_SEAWEEDFS || onPath('weed'),
    install: 'micromamba install -c conda-forge seaweedfs, or set MILLRACE_TEST_SEAWEEDFS to the path of weed',
  },
  mysql: { find: () => onPath('mysqld'), install: 'micromamba install -c conda-forge mysql-server' },
  dovecot: { find: () => onPath('dovecot'), install: 'apt-get install dovecot-imapd' },
  postgresql: {
    find: () => process.env.MILLRACE_TEST_POSTGRES_URL,
    install:
      'micromamba install -c conda-forge postgresql pgvector, and set MILLRACE_TEST_POSTGRES_URL to a superuser’s URL',
  },
};

/**
 * Tests that need an outside program. `define` gets its path, or for PostgreSQL its URL. Without the program they are
 * skipped, except in CI, where a skip would hide that nothing was tested.
 */
export function describeWithProgram(program: keyof typeof PROGRAMS, name: string, define: (found: string) => void) {
  const { find, install } = PROGRAMS[program];
  const found = find();
  const absence = `needs ${program}: ${install}`;
  describe(name, () => {
    if (found) return define(found);
    it(absence, ({ skip }) => {
      if (process.env.CI === 'true') throw new Error(`"${name}" ${absence}`);
      process.stderr.write(`Skipped "${name}", which ${absence}\n`);
      skip();
    });
  });
}
