import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';

interface WideDialogProps {
  title: string;
  description: string;
  onClose(): void;
  children: ReactNode;
}

/** A dialog that fills the window, to leave room for a canvas. */
export function WideDialog({ title, description, onClose, children }: WideDialogProps) {
  const [opener] = useState(() => document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-50 flex justify-center bg-scrim p-2 md:p-6">
          <Radix.Content
            // A toast's button lies outside, and a stray click would lose a note that is half written.
            onInteractOutside={(event) => event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className="floating relative flex w-full min-w-0 max-w-[100rem] flex-col overflow-hidden outline-none"
          >
            <header className="shrink-0 border-b py-3 pr-12 pl-4">
              <Radix.Title className="font-semibold text-base">{title}</Radix.Title>
              <Radix.Description className="text-muted max-md:sr-only">{description}</Radix.Description>
            </header>
            {children}
            <Radix.Close
              aria-label="Close"
              className="absolute top-2.5 right-3 rounded-md p-1.5 text-muted hover:bg-hover"
            >
              <X aria-hidden className="size-4" />
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
