import { Composer, type CST, Lexer, LineCounter, Parser, type ScalarTag } from 'yaml';
import { MillraceError } from '@/lib/errors';
import { checkLimits } from '@/lib/json';
import { formatBytes, LIMITS } from '@/lib/limits';
import { damaged } from './format';
import { isJson, readJson, readText } from './json';

/** Only what every version of YAML takes for a number. Python's writer leaves texts such as 1e3 and 089 unquoted. */
const number: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  test: /^[-+]?(?:0|[1-9]\d{0,14}|\d{1,20}\.\d*(?:[eE][-+]\d{1,2})?)$/,
  resolve: Number,
};

const tooLarge = (what: string) =>
  new MillraceError('FILE_TOO_LARGE', `The YAML has more than ${what}, which is the limit. Split the workflow.`);

/** Counts as it goes, since all the work that follows grows with the marks, and an alias's with the other aliases. */
function* tokensOf(text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let [marks, aliases] = [0, 0];
  for (const mark of new Lexer().lex(text)) {
    for (const token of parser.next(mark)) {
      yield token;
      if (token.type === 'error') return;
    }
    if (++marks > LIMITS.yamlMarks) throw tooLarge(`${LIMITS.yamlMarks.toLocaleString('en')} words and marks`);
    if (/^[*&]\S+$/.test(mark) && ++aliases > LIMITS.yamlAliases)
      throw tooLarge(`${LIMITS.yamlAliases.toLocaleString('en')} anchors and aliases`);
    if (parser.stack.length > LIMITS.valueDepth)
      throw damaged(
        `At line ${lines.lineStarts.length}, the YAML is nested more than ${LIMITS.valueDepth} levels deep.`,
      );
  }
  yield* parser.end();
}

function readYaml(text: string): unknown {
  if (new TextEncoder().encode(text).length > LIMITS.yamlBytes) throw tooLarge(formatBytes(LIMITS.yamlBytes));
  if (text.split('\n', LIMITS.yamlLines + 1).length > LIMITS.yamlLines)
    throw tooLarge(`${LIMITS.yamlLines.toLocaleString('en')} lines`);
  const lines = new LineCounter();
  // Looking for repeated keys takes time by the square of their number. The last one wins, as it does in Python.
  const options = { schema: 'failsafe', merge: true, uniqueKeys: false, logLevel: 'error' } as const;
  const composer = new Composer({ ...options, customTags: ['null', 'bool', number] });
  const [document, second] = composer.compose(tokensOf(text.replace(/\r\n?/g, '\n'), lines), true);
  // The parser's own messages may quote a secret.
  const [fault] = document?.errors ?? [];
  if (fault) {
    const { line, col } = lines.linePos(fault.pos[0]);
    throw damaged(`The YAML is broken at line ${line}, column ${col}. Check the indentation and the quotes there.`);
  }
  if (second?.contents && second.contents.range[1] > second.contents.range[0])
    throw damaged(`A second document begins at line ${lines.linePos(second.range[0]).line}. Import one at a time.`);
  let value: unknown;
  try {
    value = document?.toJS({ maxAliasCount: LIMITS.yamlAliases });
  } catch {
    throw damaged('An alias (*name) in the YAML names no anchor, or repeats too much. Export the file again.');
  }
  checkLimits(value);
  return value;
}

/** Of the formats, only Dify's is YAML, and its files have one of these keys at the top. Other text is not parsed. */
const YAML_KEY = /^["']?(?:app|kind|workflow|model_config)["']? *:/m;

export function readDocument(bytes: Uint8Array): unknown {
  const text = readText(bytes);
  if (!isJson(text) && !YAML_KEY.test(text)) {
    const message = 'The file is not JSON, nor the YAML of a Dify app. Choose an exported workflow.';
    throw new MillraceError('UNKNOWN_FORMAT', message);
  }
  const document = isJson(text) ? readJson(bytes) : readYaml(text);
  // Such an object throws wherever it is taken for a text or a number.
  if (/[{,]"toString":/.test(JSON.stringify(document))) throw damaged('A member is named "toString". Rename it.');
  return document;
}
