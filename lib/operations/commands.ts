import { resolve } from 'node:path';
import type { Command } from 'commander';
import { MillraceError } from '@/lib/errors';
import { openPlatform } from '@/lib/platform';
import { readSettings } from '@/lib/platform/settings';
import { askSecret } from './ask-secret';
import { findEmbedded, whileStopped, withDatabase } from './instance';
import { doubtRuns } from './restored-runs';
import { prune } from './retention';
import { rotateVaultKey } from './rotate-vault-key';
import type { FileTally } from './stored-files';

const MIN_PASSPHRASE_LENGTH = 12;

const count = (amount: number, noun: string) => `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;

/** The settings of an instance that exists. */
function existing() {
  const settings = readSettings(process.env);
  if (!settings.databaseUrl) findEmbedded(settings.dataDir);
  return settings;
}

function reportFiles(verb: string, { files, missing }: FileTally): void {
  console.log(`${verb} ${count(files, 'file')}.`);
  if (missing > 0) console.error(`Not found where they should be, and left out: ${count(missing, 'file')}.`);
}

function reportDoubts(runs: number): void {
  console.log(`${count(runs, 'unfinished or failed run')} will ask before each write.`);
}

async function choosePassphrase(): Promise<string> {
  const passphrase = await askSecret('passphrase', { isNew: true });
  if (passphrase.length >= MIN_PASSPHRASE_LENGTH) return passphrase;
  throw new MillraceError('INVALID_INPUT', `Use a passphrase of at least ${MIN_PASSPHRASE_LENGTH} characters.`);
}

async function backup(archive: string, { withoutKey }: { withoutKey?: boolean }): Promise<void> {
  const { backUp } = await import('./backup/backup');
  const tally = await backUp(existing(), resolve(archive), withoutKey ? undefined : choosePassphrase);
  reportFiles(`Wrote ${resolve(archive)} with the database${withoutKey ? '' : ', the vault key'} and`, tally);
}

async function restore(archive: string, { originalStopped = false }): Promise<void> {
  const settings = readSettings(process.env);
  const options = { originalStopped, askPassphrase: () => askSecret('passphrase') };
  const { createdAt, files, doubtedRuns } = await (await import('./backup/restore')).restore(
    settings,
    archive,
    options,
  );
  console.log(`Restored the backup of ${createdAt} to ${settings.dataDir}, with ${count(files, 'file')}.`);
  if (doubtedRuns > 0) reportDoubts(doubtedRuns);
}

async function moveDatabase(): Promise<void> {
  const { tables, files } = await (await import('./move')).moveDatabase(existing());
  for (const { table, rows, mended } of tables) {
    console.log(`${table}: ${count(rows, 'row')}${mended ? `; NUL became U+FFFD in ${count(mended, 'value')}` : ''}`);
  }
  if (files) reportFiles('Copied to the bucket:', files);
  console.log('Moved, and the counts agree. Start Millrace with these settings and the same vault key.');
}

async function moveFiles(): Promise<void> {
  const [settings, move] = [existing(), await import('./move')];
  reportFiles('Copied to the bucket:', await whileStopped(settings, ({ sql }) => move.moveFiles(settings, sql)));
}

async function rotate(): Promise<void> {
  const settings = existing();
  const { credentials, keyFile } = await withDatabase(settings, ({ sql }) => rotateVaultKey(settings, sql));
  console.log(`The new key protects ${count(credentials, 'credential')}.`);
  console.log(
    keyFile
      ? `It is in ${keyFile}. Back it up.`
      : 'Set MILLRACE_VAULT_KEY to it on every server, and unset MILLRACE_NEXT_VAULT_KEY.',
  );
}

async function pruneNow(): Promise<void> {
  existing();
  const platform = await openPlatform(process.env);
  const { runs, files } = await prune(platform).finally(platform.close);
  console.log(`Removed ${count(runs, 'run')} and ${count(files, 'file')}.`);
}

export function addOperations(program: Command): void {
  program
    .command('backup <archive>')
    .description('write the SQLite database, the files and the keys to an encrypted .tar.gz; reads its passphrase')
    .option('--without-key', 'ask for no passphrase, and leave out the vault key, which alone then opens it')
    .action(backup);
  program
    .command('restore <archive>')
    .description('restore a backup into an empty data folder; reads its passphrase')
    .option('--original-stopped', 'the original never ran after the backup, so runs need not ask before each write')
    .action(restore);
  program
    .command('doubt-runs')
    .description('after bringing back a database by other means, make its unfinished runs ask before each write')
    .action(async () => reportDoubts(await whileStopped(existing(), ({ sql }) => doubtRuns(sql))));

  const move = program.command('move').description('move to PostgreSQL or to S3, with the server stopped');
  move
    .command('database')
    .description('move from SQLite to the empty database at DATABASE_URL, and the files to S3 if that is set')
    .action(moveDatabase);
  move.command('files').description("copy the data folder's files to MILLRACE_S3_URL").action(moveFiles);

  program
    .command('vault')
    .description('rotate the key that encrypts credentials')
    .command('rotate')
    .description('encrypt every credential with a new key')
    .action(rotate);
  program.command('prune').description('apply the retention settings now').action(pruneNow);
}
