import { type ModuleDeclaration, parse, type Statement } from 'acorn';
import type { Finding } from '@/lib/graph/problems';

const finding = (message: string): Finding[] => [{ code: 'INVALID_CODE', field: 'code', message: `Code: ${message}.` }];

const NEVER_CALLED: Finding = {
  code: 'INVALID_CODE',
  field: 'code',
  message: 'Code: Nothing calls this function, so the result is null. Write only its body, with a return.',
  blocking: false,
};

const isFunction = (statement: Statement) =>
  (statement.type === 'ExpressionStatement' ? statement.expression : statement).type.includes('Function');

const onlyDefines = (whole: Statement | ModuleDeclaration) =>
  whole.type === 'FunctionDeclaration' && whole.body.body.length > 0 && whole.body.body.every(isFunction);

/** Reads the code as the sandbox does: as the body of an async function. */
export function checkSyntax(code: string): Finding[] {
  try {
    const [first, ...others] = parse(`async function body() {${code}\n}`, { ecmaVersion: 'latest' }).body;
    if (!first || others.length > 0) return finding('There is a } too many');
    return onlyDefines(first) ? [NEVER_CALLED] : [];
  } catch (error) {
    const [, reason, line] = /^(.*) \((\d+):\d+\)$/s.exec((error as Error).message) ?? [];
    if (!reason) return finding('It is nested too deeply');
    const isPastTheEnd = Number(line) > code.split('\n').length;
    return finding(isPastTheEnd ? 'It is incomplete, or its brackets do not match' : `${reason} (line ${line})`);
  }
}
