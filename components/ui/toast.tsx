import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { Toast as Radix } from 'radix-ui';
import { create } from 'zustand';

interface Note {
  message: string;
  failed: boolean;
  action?: { label: string; run: () => void } | undefined;
}

const useNotes = create<{ notes: Note[] }>(() => ({ notes: [] }));
const without = (message: string) => useNotes.getState().notes.filter((note) => note.message !== message);
const show = (note: Note) => useNotes.setState({ notes: [...without(note.message).slice(-2), note] });

export const toast = {
  success: (message: string, action?: Note['action']) => show({ message, action, failed: false }),
  error: (message: string, action?: Note['action']) => show({ message, action, failed: true }),
};

export function Toaster() {
  const { notes } = useNotes();
  return (
    <Radix.Provider>
      {notes.map(({ message, failed, action }) => (
        <Radix.Root
          key={message}
          duration={failed || action ? 10_000 : 4000}
          onOpenChange={() => useNotes.setState({ notes: without(message) })}
          className="floating flex items-start gap-2.5 p-3"
        >
          {failed ? (
            <CircleAlert aria-hidden className="mt-0.5 size-4 shrink-0 text-danger" />
          ) : (
            <CircleCheck aria-hidden className="mt-0.5 size-4 shrink-0 text-success" />
          )}
          <Radix.Description className="wrap-anywhere flex-1">{message}</Radix.Description>
          {action && (
            <Radix.Action altText={action.label} onClick={action.run} className="font-medium text-accent">
              {action.label}
            </Radix.Action>
          )}
          <Radix.Close aria-label="Dismiss" className="-m-0.5 rounded p-1 text-muted hover:bg-hover">
            <X aria-hidden className="size-4" />
          </Radix.Close>
        </Radix.Root>
      ))}
      <Radix.Viewport className="fixed right-4 bottom-4 z-60 grid w-88 max-w-[calc(100vw-2rem)] gap-2 outline-none" />
    </Radix.Provider>
  );
}
