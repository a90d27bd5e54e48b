import Sqlite from 'better-sqlite3';
import { serve } from '../thread';
import { BUSY_MS, committerOn, type Operations, WRITER_SETUP } from './sqlite-writer';

let commit: Operations['commit'];

serve<Operations>({
  open(path) {
    commit = committerOn(new Sqlite(path, { timeout: BUSY_MS, fileMustExist: true }).exec(WRITER_SETUP));
  },
  commit: (statements) => commit(statements),
});
