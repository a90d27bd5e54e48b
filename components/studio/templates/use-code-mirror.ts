import {
  acceptCompletion,
  closeCompletion,
  completionKeymap,
  currentCompletions,
  startCompletion,
} from '@codemirror/autocomplete';
import { history, historyKeymap } from '@codemirror/commands';
import { Annotation, Compartment, EditorState, type Extension, Transaction } from '@codemirror/state';
import { EditorView, keymap, placeholder as showPlaceholder } from '@codemirror/view';
import { type RefObject, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { useFieldControl } from '@/components/ui/field';
import { theme } from './language';
import { oneLine } from './plain-field';

export interface TextControl {
  label: string;
  value: string;
  onChange(text: string): void;
  placeholder?: string;
  /** Where the cursor is in a plain field that this one replaces, if it is there. */
  cursor?: RefObject<number | undefined>;
}

const fromOutside = Annotation.define<boolean>();
const labelling = new Compartment();

const completing = keymap.of([
  // Escape leaves the field, unless there is a list on show for it to close.
  { key: 'Escape', run: (view) => currentCompletions(view.state).length > 0 && closeCompletion(view) },
  ...completionKeymap.filter(({ key }) => key !== 'Escape'),
  { key: 'Tab', run: acceptCompletion },
]);

/** CodeMirror as a form control, inside the element that gets the ref. `extend` is asked once, when it is shown. */
export function useCodeMirror(control: TextControl, multiline: boolean, extend: () => Extension) {
  const { label, value, onChange, placeholder, cursor } = control;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const { 'aria-describedby': describedBy, 'aria-invalid': invalid } = useFieldControl();
  const changed = useEffectEvent(onChange);
  const ownExtensions = useEffectEvent(extend);

  useLayoutEffect(() => {
    const view = new EditorView({
      parent: host.current ?? undefined,
      extensions: [
        theme,
        history(),
        labelling.of([]),
        EditorView.lineWrapping,
        // A carriage return that the file holds is kept. One that comes with pasted text is not.
        EditorState.lineSeparator.of('\n'),
        EditorView.clipboardInputFilter.of((text) => (multiline ? text.replace(/\r\n?/g, '\n') : oneLine(text))),
        completing,
        ownExtensions(),
        keymap.of(historyKeymap),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((change) => change.annotation(fromOutside))) changed(`${state.doc}`);
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [multiline]);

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
      tabindex: '0',
      ...(describedBy && { 'aria-describedby': describedBy }),
    };
    const extensions = [EditorView.contentAttributes.of(attributes), placeholder ? showPlaceholder(placeholder) : []];
    editor.current?.dispatch({ effects: labelling.reconfigure(extensions) });
  }, [label, multiline, invalid, describedBy, placeholder]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || cursor?.current === undefined) return;
    view.dispatch({ selection: { anchor: Math.min(cursor.current, view.state.doc.length) } });
    cursor.current = undefined;
    view.focus();
    if (/(\{\{|\$\{)[^}]*$/.test(view.state.sliceDoc(0, view.state.selection.main.head))) startCompletion(view);
  }, [cursor]);

  return host;
}
