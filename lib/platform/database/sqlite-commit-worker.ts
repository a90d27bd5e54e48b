import Sqlite from 'better-sqlite3';
import { serve } from '../thread';
import { BUSY_MS, committerOn, type Operations, WRITER_SETUP } from './sqlite-writer';

/** Four times the usual. This thread commits when syncs are slow, and emptying the log takes three of them. */
const LOG_PAGES = 4000;

let connection: Sqlite.Database;
let commit: Operations['commit'];

serve<Operations>({
  open(path) {
    connection = new Sqlite(path, { timeout: BUSY_MS, fileMustExist: true }).exec(WRITER_SETUP);
    connection.pragma(`wal_autocheckpoint = ${LOG_PAGES}`);
    commit = committerOn(connection);
  },
  commit: (...given) => commit(...given),
  checkpoint() {
    try {
      connection.pragma('wal_checkpoint(PASSIVE)');
    } catch {
      // As on a full disk. The log keeps all that it holds, and a later commit tries again.
    }
  },
});
