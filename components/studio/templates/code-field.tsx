import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  completionKeymap,
  currentCompletions,
} from '@codemirror/autocomplete';
import { history, historyKeymap, standardKeymap } from '@codemirror/commands';
import { Annotation, Compartment, EditorState, Transaction } from '@codemirror/state';
import { EditorView, keymap, placeholder as showPlaceholder } from '@codemirror/view';
import { useEffectEvent, useLayoutEffect, useRef } from 'react';
import { useFieldControl } from '@/components/ui/field';
import { REFERENCE_DATA, useTemplates } from './context';
import { complete, highlighting, spelled, theme } from './language';

export interface CodeFieldProps {
  label: string;
  value: string;
  onChange(text: string): void;
  placeholder?: string;
  /** The text is one expression, without braces. */
  bare: boolean;
  multiline: boolean;
  /** It may hold a credential. */
  secret: boolean;
}

const fromOutside = Annotation.define<boolean>();
const labelling = new Compartment();

/** CodeMirror as a form control. Its `bare` and `multiline` are fixed once it is shown. */
export default function CodeField({ label, value, onChange, placeholder, bare, multiline, secret }: CodeFieldProps) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const { vocabulary, insert } = useTemplates();
  const { 'aria-describedby': describedBy, 'aria-invalid': invalid } = useFieldControl();
  const changed = useEffectEvent(onChange);
  const suggest = useEffectEvent((context: Parameters<typeof complete>[0]) =>
    vocabulary ? complete(context, vocabulary, { bare, secret }) : null,
  );

  useLayoutEffect(() => {
    function write(path: string, { from, to } = view.state.selection.main as { from: number; to: number }): void {
      const text = spelled(path, view.state.sliceDoc(0, from), bare);
      view.dispatch({ changes: { from, to, insert: text }, selection: { anchor: from + text.length } });
      view.focus();
    }
    const view: EditorView = new EditorView({
      parent: host.current ?? undefined,
      extensions: [
        theme,
        highlighting(bare),
        history(),
        labelling.of([]),
        EditorView.lineWrapping,
        // A carriage return that the file holds is kept. One that comes with pasted text is not.
        EditorState.lineSeparator.of('\n'),
        EditorView.clipboardInputFilter.of((text) =>
          multiline ? text.replace(/\r\n?/g, '\n') : text.replace(/^[\r\n]+|[\r\n]+$/g, '').replace(/[\r\n]+/g, ' '),
        ),
        autocompletion({ override: [(context) => suggest(context)], icons: false, defaultKeymap: false }),
        keymap.of([
          // Escape leaves the field, unless there is a list on show for it to close.
          { key: 'Escape', run: () => currentCompletions(view.state).length > 0 && closeCompletion(view) },
          ...completionKeymap.filter(({ key }) => key !== 'Escape'),
          { key: 'Tab', run: acceptCompletion },
          { key: 'Enter', run: () => !multiline, shift: () => !multiline },
          ...standardKeymap,
          ...historyKeymap,
        ]),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((change) => change.annotation(fromOutside))) changed(`${state.doc}`);
        }),
        EditorView.domEventHandlers({
          focus() {
            insert.current = write;
          },
          drop(event) {
            const path = event.dataTransfer?.getData(REFERENCE_DATA);
            const at = view.posAtCoords(event, false);
            if (path) write(path, { from: at, to: at });
            return Boolean(path);
          },
        }),
      ],
    });
    editor.current = view;
    return () => {
      if (insert.current === write) insert.current = undefined;
      view.destroy();
    };
  }, [bare, multiline, insert]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || `${view.state.doc}` === value) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: value },
      annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
    });
  });

  useLayoutEffect(() => {
    const attributes = {
      'aria-label': label,
      'aria-multiline': `${multiline}`,
      'aria-invalid': `${invalid === true}`,
      ...(describedBy && { 'aria-describedby': describedBy }),
    };
    const extensions = [EditorView.contentAttributes.of(attributes), placeholder ? showPlaceholder(placeholder) : []];
    editor.current?.dispatch({ effects: labelling.reconfigure(extensions) });
  }, [label, multiline, invalid, describedBy, placeholder]);

  return <div ref={host} />;
}
