import { MillraceError } from '@/lib/errors';

/** Ends a program. A fault that its user can put right, or that the system names, gets one line and no stack. */
export function exitWith(error: unknown, code = 1): never {
  const speaksForItself = error instanceof MillraceError || (error instanceof Error && 'syscall' in error);
  console.error(speaksForItself ? error.message : error);
  process.exit(code);
}
