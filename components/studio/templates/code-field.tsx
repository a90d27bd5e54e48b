import { autocompletion, type CompletionContext } from '@codemirror/autocomplete';
import { standardKeymap } from '@codemirror/commands';
import { type EditorView, keymap, ViewPlugin } from '@codemirror/view';
import { type RefObject, useEffectEvent } from 'react';
import { REFERENCE_DATA, useTemplates } from './context';
import { complete, highlighting, spelled } from './language';
import { type TextControl, useCodeMirror } from './use-code-mirror';

interface CodeFieldProps extends TextControl {
  /** The text is one expression, without braces. */
  bare: boolean;
  multiline: boolean;
  /** It may hold a credential. */
  secret: boolean;
}

/** Takes a reference that is dropped on the field, or clicked while this is the field that was used last. */
function takingReferences(insert: RefObject<((path: string) => void) | undefined>, bare: boolean) {
  function plugin(view: EditorView) {
    function write(path: string, { from, to }: { from: number; to: number } = view.state.selection.main): void {
      const text = spelled(path, view.state.sliceDoc(0, from), bare);
      view.dispatch({ changes: { from, to, insert: text }, selection: { anchor: from + text.length } });
      view.focus();
    }
    function destroy(): void {
      if (insert.current === write) insert.current = undefined;
    }
    return { write, destroy };
  }
  return ViewPlugin.define(plugin, {
    eventHandlers: {
      focus() {
        insert.current = this.write;
      },
      drop(event, view) {
        const path = event.dataTransfer?.getData(REFERENCE_DATA);
        const at = view.posAtCoords(event, false);
        if (path) this.write(path, { from: at, to: at });
        return Boolean(path);
      },
    },
  });
}

/** A template or an expression. Its `bare` and `multiline` are fixed once it is shown. */
export function CodeField({ bare, multiline, secret, ...control }: CodeFieldProps) {
  const { vocabulary, insert } = useTemplates();
  const suggest = useEffectEvent((context: CompletionContext) =>
    vocabulary ? complete(context, vocabulary, { bare, secret }) : null,
  );
  const host = useCodeMirror(control, multiline, () => [
    highlighting(bare),
    autocompletion({ override: [(context) => suggest(context)], icons: false, defaultKeymap: false }),
    keymap.of([{ key: 'Enter', run: () => !multiline, shift: () => !multiline }, ...standardKeymap]),
    takingReferences(insert, bare),
  ]);
  return <div ref={host} />;
}
