import { defaultKeymap } from '@codemirror/commands';
import { EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { useEffectEvent } from 'react';
import { type TextControl, useCodeMirror } from '../studio/templates/use-code-mirror';

const layout = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-editor .cm-scroller': { maxHeight: 'none' },
  '&.cm-editor .cm-line': { padding: '0 10px 0 6px' },
  '.cm-gutters': { background: 'none', border: 'none', color: 'var(--color-faint)', fontSize: '11px' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '30px' },
});

/** `readOnly` is fixed once it is shown. */
export function ValueEditor({ readOnly, onSave, ...control }: TextControl & { readOnly: boolean; onSave(): void }) {
  const save = useEffectEvent(() => {
    onSave();
    return true;
  });
  const host = useCodeMirror(control, true, () => [
    layout,
    lineNumbers(),
    EditorState.readOnly.of(readOnly),
    keymap.of([{ key: 'Mod-s', run: () => save() }, ...defaultKeymap.filter(({ key }) => key !== 'Escape')]),
  ]);
  return <div ref={host} className="absolute inset-0" />;
}
