import { type AnyNode, type Program, parse } from 'acorn';
import { Untranslatable } from '../../translation';
import { chainOf, childrenOf, everyNode, isBareCall } from '../expression';
import { braced, sourceOf } from '../shape';
import type { Translator } from '../step';
import { listOf } from '../streams';
import { fixed, lacks } from '../values';

/** What n8n's sandbox has and ours has not, besides the names that begin with $. */
const ABSENT_GLOBALS =
  /^(require|Buffer|DateTime|Duration|Interval|Intl|URL|URLSearchParams|TextEncoder|TextDecoder|FormData|atob|btoa|setTimeout|setInterval|fetch|crypto|helpers|process)$/;
const ABSENT_MEMBERS = /^(binary|helpers|toLocale(Date|Time)?String|localeCompare)$/;

function parseBody(code: string): Program {
  try {
    return parse(code, { ecmaVersion: 2023, allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new Untranslatable(`Its code is not valid JavaScript: ${error.message}.`);
  }
}

/** For each node that the code reads, and '' for its input, whether it reads the current item, all, or both. */
function readingsOf(program: Program): Map<string, Set<'item' | 'all'>> {
  const readings = new Map<string, Set<'item' | 'all'>>();
  const note = (name: string, part: 'item' | 'all') => readings.set(name, (readings.get(name) ?? new Set()).add(part));
  const nodes: AnyNode[] = [program];
  for (const node of nodes) {
    const name = 'computed' in node && !node.computed && ('key' in node ? node.key : node.property);
    const chain = chainOf(node);
    const members = chain?.links ?? (name && name.type === 'Identifier' ? [name.name] : []);
    const absent = members.find((link) => typeof link === 'string' && ABSENT_MEMBERS.test(link));
    if (absent) throw lacks(`"${absent}" in code`);
    if (!chain) {
      for (const child of childrenOf(node))
        if (child !== name || ('value' in node && node.value === name)) nodes.push(child);
      continue;
    }
    const { root, links } = chain;
    const [first] = links;
    const named = root.name === '$' && Array.isArray(first) && first.length === 1 ? String(first[0]) : undefined;
    const [part, call] = links.slice(named === undefined ? 0 : 1);
    const isNode = named !== undefined || root.name === '$input';
    if (isNode && part === 'item') note(named ?? '', 'item');
    else if (isNode && /^(all|first|last)$/.test(String(part)) && isBareCall(call)) note(named ?? '', 'all');
    else if (root.name === '$json') note('', 'item');
    else if (root.name.startsWith('$') || ABSENT_GLOBALS.test(root.name))
      throw lacks(`this use of ${root.name} in code`);
  }
  return readings;
}

/** For a tool's code, which gets nothing but its arguments. */
export function checkStandalone(code: string): void {
  if (readingsOf(parseBody(code)).size > 0) throw lacks("a tool's code that reads other nodes");
}

function givesOneItem(program: Program): boolean {
  const nested = new Set(
    [...everyNode(program)].filter(({ type }) => type.includes('Function')).flatMap((node) => childrenOf(node)),
  );
  const nodes: AnyNode[] = [program];
  for (const node of nodes) for (const child of childrenOf(node)) if (!nested.has(child)) nodes.push(child);
  return (
    program.body.at(-1)?.type === 'ReturnStatement' &&
    nodes.every((node) => {
      if (node.type !== 'ReturnStatement') return true;
      const [value, second] = node.argument?.type === 'ArrayExpression' ? node.argument.elements : [node.argument];
      return value?.type === 'ObjectExpression' && second === undefined;
    })
  );
}

const OPENING = `// n8n's names, made of what the node before this one gathered.
const outputOf = ({ item, all = [] }) => {
  const items = all.map((json) => ({ json }));
  return { item: { json: item }, all: () => items, first: () => items[0], last: () => items.at(-1) };
};
const outputs = new Map(args.map(([name, output]) => [name, outputOf(output)]));
const run = async ($, $input, $json, items, item) => { {
`;
const CLOSING = `
} };
const own = outputs.get('');
const result = await run((name) => outputs.get(name), own, own.item.json, own.all(), own.item);
const made = [result ?? []].flat().map((item) => item?.json ?? item);
if (made.some((item) => typeof item !== 'object' || !item)) throw new Error('The code must return objects.');
`;

export const code: Translator = (step) => {
  const { language, mode, jsCode } = step.parameters;
  if (fixed(language, 'javaScript') !== 'javaScript') throw lacks('Python');
  const body = String(jsCode ?? '');
  const program = parseBody(body);
  const readings = readingsOf(program);
  const isPerItem = fixed(mode, '') === 'runOnceForEachItem';
  if (isPerItem) step.each();
  else step.all();
  readings.set('', (readings.get('') ?? new Set()).add(isPerItem ? 'item' : 'all'));
  const values = [...readings].map(([written, parts]) => {
    const name = written || undefined;
    const item = parts.has('item') ? [`item: ${sourceOf(step.meanings.item(name))}`] : [];
    const all = parts.has('all') ? [`all: ${listOf(step.meanings.all(name))}`] : [];
    return braced(`[${JSON.stringify(written)}, { ${[...item, ...all].join(', ')} }]`);
  });
  const isOne = givesOneItem(program);
  step.add('set', { values }, 'input');
  const id = step.add('code', { code: `${OPENING}${body}${CLOSING}return made${isOne ? '[0]' : ''};` });
  return isOne ? step.one(id) : step.many(id);
};
