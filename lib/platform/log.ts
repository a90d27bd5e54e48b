import { type Logger, pino } from 'pino';
import type { Settings } from './settings';

export type Log = Logger;

/** One JSON object a line, on stderr: stdout is for what a command was asked to print. */
export function createLog({ logLevel }: Pick<Settings, 'logLevel'>): Log {
  return pino(
    {
      level: logLevel,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    process.stderr,
  );
}
