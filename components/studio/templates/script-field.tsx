import { autocompletion, type CompletionContext, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap } from '@codemirror/commands';
import { javascriptLanguage, localCompletionSource } from '@codemirror/lang-javascript';
import { jsonLanguage } from '@codemirror/lang-json';
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffectEvent } from 'react';
import { IDENTIFIER } from '@/lib/graph/workflow';
import { useTemplates } from './context';
import { type TextControl, useCodeMirror } from './use-code-mirror';
import type { Vocabulary } from './vocabulary';

export interface ScriptFieldProps extends TextControl {
  language: 'javascript' | 'json';
}

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--color-category-ai)' },
  { tag: [tags.string, tags.regexp], color: 'var(--color-success)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--color-warning)' },
  { tag: tags.propertyName, color: 'var(--color-info)' },
  { tag: tags.comment, color: 'var(--color-faint)', fontStyle: 'italic' },
]);

const look = EditorView.theme({
  '.cm-gutters': { background: 'none', border: 'none', color: 'var(--color-faint)', padding: '0 4px' },
  '&.cm-focused .cm-matchingBracket': { background: 'var(--color-accent-soft)' },
});

// Ctrl-Enter tests the workflow, and Escape leaves the field.
const keys = [...closeBracketsKeymap, ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter' && key !== 'Escape')];

/** The fields of the input, which a script knows as `$json` and as `args`. */
function completeInput(context: CompletionContext, vocabulary: Vocabulary | undefined) {
  const typed = context.matchBefore(/(?<![\w$.])(?:\$json|args)(?:\.\w*)+/)?.text.split('.');
  if (!typed || !vocabulary) return null;
  const members = vocabulary.membersOf(['$json', ...typed.slice(1, -1)].join('.'));
  const options = members.filter((name) => IDENTIFIER.test(name)).map((label) => ({ label }));
  return { from: context.pos - (typed.at(-1)?.length ?? 0), options, validFor: /^\w*$/ };
}

/** JavaScript or JSON. Its language is fixed once it is shown. */
export function ScriptField({ language, ...control }: ScriptFieldProps) {
  const { vocabulary } = useTemplates();
  const suggest = useEffectEvent((context: CompletionContext) => completeInput(context, vocabulary));
  const override = [(context: CompletionContext) => suggest(context), localCompletionSource];
  const host = useCodeMirror(control, true, () => [
    language === 'json'
      ? jsonLanguage
      : [javascriptLanguage, autocompletion({ override, icons: false, defaultKeymap: false })],
    look,
    syntaxHighlighting(colours),
    lineNumbers(),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    keymap.of(keys),
  ]);
  return <div ref={host} />;
}
