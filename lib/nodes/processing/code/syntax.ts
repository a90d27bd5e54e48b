import { parse } from 'acorn';
import type { Finding } from '@/lib/graph/problems';

const finding = (message: string): Finding[] => [{ code: 'INVALID_CODE', field: 'code', message: `Code: ${message}.` }];

/** Reads the code as the sandbox does: as the body of an async function. */
export function checkSyntax(code: string): Finding[] {
  try {
    const [first, ...others] = parse(`async function body() {${code}\n}`, { ecmaVersion: 'latest' }).body;
    return first && others.length === 0 ? [] : finding('There is a } too many');
  } catch (error) {
    const [, reason, line] = /^(.*) \((\d+):\d+\)$/s.exec((error as Error).message) ?? [];
    if (!reason) return finding('It is nested too deeply');
    const isPastTheEnd = Number(line) > code.split('\n').length;
    return finding(isPastTheEnd ? 'It is incomplete, or its brackets do not match' : `${reason} (line ${line})`);
  }
}
