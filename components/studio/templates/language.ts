import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';
import { RESOURCE_REFERENCE } from '@/lib/expression/bindings';
import { IDENTIFIER } from '@/lib/graph/workflow';
import { glimpse, memberPath, type Vocabulary } from './vocabulary';

// These patterns only colour and complete text that is often half typed. The checks use the real parser.
const ISLAND = new RegExp(String.raw`\{\{[^]*?(?:\}\}+|$)|${RESOURCE_REFERENCE}`, 'g');
const TOKEN = /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\b(?:\d[\d.]*|true|false|null|undefined)\b)|([$\w]+)/g;
const PATH = /(?:([$\w]+(?:\.\w+|\[\d+\])*)\??\.)?([$\w]*)$/;

const [island, literal, name] = ['cm-island', 'cm-literal', 'cm-name'].map((style) =>
  Decoration.mark({ class: style }),
);

function decorate(text: string, bare: boolean): DecorationSet {
  const spans = bare ? [{ 0: text, index: 0 }] : [...text.matchAll(ISLAND)];
  const marks = spans.flatMap(({ 0: source, index: start }) => [
    ...(bare ? [] : [island?.range(start, start + source.length)]),
    ...[...source.matchAll(TOKEN)].map(({ 0: token, 1: isLiteral, index }) =>
      (isLiteral ? literal : name)?.range(start + index, start + index + token.length),
    ),
  ]);
  return Decoration.set(
    marks.filter((mark) => mark !== undefined),
    true,
  );
}

export const highlighting = (bare: boolean) =>
  EditorView.decorations.compute(['doc'], ({ doc }) => decorate(doc.toString(), bare));

const isInBraces = (before: string) => before.lastIndexOf('{{') > before.lastIndexOf('}}');

/** A reference as it must be written after this text. */
export function spelled(path: string, before: string, bare: boolean): string {
  return bare || isInBraces(before) || path.startsWith('${') ? path : `{{ ${path} }}`;
}

export function complete(
  { state, pos, explicit }: CompletionContext,
  vocabulary: Vocabulary,
  { bare, secret }: { bare: boolean; secret: boolean },
): CompletionResult | null {
  const before = state.sliceDoc(Math.max(0, pos - 1000), pos);
  const isExpression = bare || isInBraces(before);
  const resource = /\$\{[\w.]*$/.exec(before)?.[0];
  if (resource) {
    const { variables, credentials } = vocabulary.workspace;
    const labels = [
      ...[...variables.keys()].map((key) => `\${variable.${key}}`),
      ...(secret && !isExpression ? credentials : []).map((key) => `\${credential.${key}}`),
    ];
    return { from: pos - resource.length, options: labels.map((label) => ({ label })) };
  }

  const [, owner, word = ''] = PATH.exec(before) ?? [];
  const isQuoted = /['"`]/.test((bare ? before : before.slice(before.lastIndexOf('{{'))).replace(TOKEN, ''));
  const isInvited = explicit || owner !== undefined || /^\D/.test(word) || /\{\{\s*$/.test(before);
  if (!isExpression || isQuoted || !isInvited) return null;
  const option = (label: string, path: string, about?: string, index = 0): Completion => {
    const value = vocabulary.valueAt(path);
    return { label, detail: value === undefined ? about : glimpse(value, 32), sortText: `${index}`.padStart(4, '0') };
  };
  const roots = vocabulary.roots.filter(({ path }) => !path.startsWith('${'));
  const options =
    owner === undefined
      ? roots.map(({ path, about }, index) => option(path, path, about, index))
      : [...vocabulary.membersOf(owner), ...roots.flatMap(({ path }) => path.split(`${owner}.`).slice(1))]
          .filter((key, index, keys) => IDENTIFIER.test(key) && keys.indexOf(key) === index)
          .map((key, index) => option(key, memberPath(owner, key), undefined, index));
  return { from: pos - word.length, options, validFor: /^[$\w]*$/ };
}

export const theme = EditorView.theme({
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'inherit', lineHeight: '20px', maxHeight: 'var(--most-height, 20rem)' },
  '.cm-content': { padding: '5px 0', caretColor: 'var(--color-ink)', minHeight: 'var(--least-height)' },
  '.cm-line': { padding: '0' },
  '.cm-placeholder': { color: 'var(--color-faint)' },
  '.cm-island': {
    background: 'var(--color-accent-soft)',
    borderRadius: '3px',
    color: 'var(--color-muted)',
    font: '12px var(--font-mono)',
    fontVariantLigatures: 'none',
    padding: '1px 0',
  },
  '.cm-name': { color: 'var(--color-accent)' },
  '.cm-literal': { color: 'var(--color-warning)' },
  '.cm-tooltip.cm-tooltip-autocomplete': {
    background: 'var(--color-raised)',
    border: '1px solid var(--color-line)',
    borderRadius: '8px',
    boxShadow: 'var(--shadow-float)',
    padding: '4px',
    '& > ul': { font: '12px var(--font-mono)', maxHeight: '14rem', maxWidth: '22rem' },
    '& > ul > li': { borderRadius: '5px', padding: '5px 8px' },
    '& > ul > li[aria-selected]': { background: 'var(--color-hover)', color: 'var(--color-ink)' },
  },
  '.cm-completionMatchedText': { color: 'var(--color-accent)', textDecoration: 'none' },
  '.cm-completionDetail': { color: 'var(--color-faint)', font: '12px var(--font-sans)', marginLeft: '12px' },
});
