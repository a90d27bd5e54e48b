import { type Expression, Parser, type TokenType, tokTypes } from 'acorn';
import { LIMITS } from '../limits';
import { RESOURCE_REFERENCE } from './bindings';
import { invalid } from './errors';

/** An expression in a text. The offsets of its nodes count from `offset`. */
export interface Parsed {
  text: string;
  offset: number;
  root: Expression;
  /** Where the text goes on: past the expression and the space and comments that follow it. */
  end: number;
}

/** The members of acorn's parser that its plugins build on and its types leave out. */
interface Tokenizer {
  input: string;
  pos: number;
  readWord(): void;
  finishToken(type: TokenType, value: string): void;
}

const REFERENCE = new RegExp(RESOURCE_REFERENCE, 'y');

/** Reads `${variable.NAME}` as one identifier. */
const ExpressionParser = Parser.extend((Base) => {
  class WithReferences extends (Base as unknown as new () => Tokenizer) {
    override readWord(): void {
      REFERENCE.lastIndex = this.pos;
      const reference = REFERENCE.exec(this.input)?.[0];
      if (reference === undefined) {
        super.readWord();
      } else {
        this.pos += reference.length;
        this.finishToken(tokTypes.name, reference);
      }
    }
  }
  return WithReferences as unknown as typeof Parser;
});

function parseAt(text: string, offset: number): Parsed {
  const limit = LIMITS.expressionCharacters;
  const source = text.slice(offset, offset + limit + 1);
  const tooLong = () => invalid(text, offset, `An expression may be at most ${limit} characters long.`);
  let end = 0;
  let root: Expression;
  try {
    root = ExpressionParser.parseExpressionAt(source, 0, {
      ecmaVersion: 2023,
      preserveParens: true,
      onComment: (_block, _text, _start, commentEnd) => {
        end = commentEnd;
      },
    });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const { pos, raisedAt } = error as SyntaxError & { pos: number; raisedAt: number };
    if (raisedAt > limit) throw tooLong();
    throw invalid(text, offset + pos, `${error.message.replace(/ \(\d+:\d+\)$/, '')}.`);
  }
  end = source.length - source.slice(Math.max(end, root.end)).trimStart().length;
  if (end > limit) throw tooLong();
  return { text, offset, root, end: offset + end };
}

/** Parses the `{{ expression }}` that opens at `start`. */
export function parseBraced(text: string, start: number): Parsed {
  const parsed = parseAt(text, start + 2);
  if (text.startsWith('}}', parsed.end)) return { ...parsed, end: parsed.end + 2 };
  throw invalid(text, parsed.end, 'Expected }} to close the expression. For plain braces, write {{ "{{" }}.');
}

/** Parses a text that is one expression, with or without braces around it. */
export function parseBare(text: string): Parsed {
  const start = text.length - text.trimStart().length;
  const parsed = text.startsWith('{{', start) ? parseBraced(text, start) : parseAt(text, 0);
  if (text.slice(parsed.end).trim() === '') return parsed;
  throw invalid(text, parsed.end, 'Expected one expression and nothing after it. Leave out any {{ }} within it.');
}

export function sourceOf({ text, offset }: Parsed, node: { start: number; end: number }): string {
  return text.slice(offset + node.start, offset + node.end);
}

/** Parentheses only group, and `?.` adds nothing where every path is null-safe. */
export function unwrap<N extends { type: string }>(node: N | Expression): N | Expression {
  let inner = node as Expression;
  while (inner.type === 'ParenthesizedExpression' || inner.type === 'ChainExpression') inner = inner.expression;
  return inner;
}
