import { sandbox } from '@/lib/platform/sandbox';
import { implement } from '../../runner';
import { code } from './definition';

export const runCode = implement(code, async (config, step) => {
  const { workspaceId, input, signal } = step;
  const lines: string[] = [];
  try {
    return await sandbox.run({ ...config, workspaceId, input, signal, onConsole: (line) => lines.push(line) });
  } finally {
    if (lines.length > 0) step.note({ console: lines });
  }
});
