import { type NodeProps, NodeResizeControl } from '@xyflow/react';
import { type CSSProperties, type KeyboardEvent, memo, use } from 'react';
import { useStore } from 'zustand';
import { NOTE, updateNote } from '@/lib/graph/editing/notes';
import { NOTE_COLOURS, type Note } from '@/lib/graph/workflow';
import { LIMITS } from '@/lib/limits';
import type { StudioStore } from '../state/store';
import { EditingContext } from './editing';
import type { NoteElement } from './elements';
import { focusNode } from './focus';

export const tintOf = ({ colour = 'yellow' }: Pick<Note, 'colour'>) => `var(--color-note-${colour})`;

/** The first of several lines is a heading. */
function Text({ text }: Note) {
  const [heading, ...rest] = text.split('\n');
  return (
    <p className="wrap-anywhere h-full overflow-hidden whitespace-pre-wrap">
      {rest.length > 0 ? <b className="block font-semibold">{heading}</b> : heading}
      {rest.join('\n')}
      {text === '' && <span className="text-muted">An empty note</span>}
    </p>
  );
}

interface EditableProps {
  id: string;
  note: Note;
  store: StudioStore;
}

function Swatches({ id, note, store }: EditableProps) {
  return (
    <div className="nodrag nokey card absolute bottom-full left-0 mb-2 flex p-0.5">
      {NOTE_COLOURS.map((colour) => (
        <button
          key={colour}
          type="button"
          aria-label={`Make it ${colour}`}
          aria-pressed={tintOf({ colour }) === tintOf(note)}
          onClick={() => store.getState().edit((file) => updateNote(file, id, { colour }))}
          className="grid size-6 place-items-center rounded-md hover:bg-hover aria-pressed:bg-hover"
        >
          <span className="size-3.5 rounded-full" style={{ background: tintOf({ colour }) }} />
        </button>
      ))}
    </div>
  );
}

function cursorToEnd(field: HTMLTextAreaElement | null): void {
  field?.focus({ preventScroll: true });
  field?.setSelectionRange(field.value.length, field.value.length);
}

function Editable({ id, note, store }: EditableProps) {
  const isWriting = useStore(store, ({ writing }) => writing === id);
  const isAlone = useStore(store, ({ selection }) => selection.size === 1 && selection.has(id));
  function leave(event: KeyboardEvent): void {
    if (event.key !== 'Escape') return;
    event.preventDefault();
    focusNode(id);
  }
  return (
    <>
      {isWriting ? (
        <textarea
          ref={cursorToEnd}
          aria-label="Note"
          placeholder="Write a note…"
          maxLength={LIMITS.noteCharacters}
          defaultValue={note.text}
          onChange={({ target }) => store.getState().edit((file) => updateNote(file, id, { text: target.value }), id)}
          onKeyDown={leave}
          onBlur={() => store.setState({ writing: undefined })}
          className="nodrag nowheel block size-full resize-none outline-none placeholder:text-muted"
        />
      ) : (
        <Text {...note} />
      )}
      {isAlone && <Swatches id={id} note={note} store={store} />}
      {isAlone && <NodeResizeControl className="grip" minWidth={NOTE.least.width} minHeight={NOTE.least.height} />}
    </>
  );
}

export const NoteCard = memo(function NoteCard({ id, data: { note, mark } }: NodeProps<NoteElement>) {
  const store = use(EditingContext);
  return (
    <div data-mark={mark} className="node note" style={{ '--tint': tintOf(note) } as CSSProperties}>
      {store ? <Editable id={id} note={note} store={store} /> : <Text {...note} />}
    </div>
  );
});
