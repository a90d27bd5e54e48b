import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ComponentProps, type ReactNode, useRef } from 'react';
import { Button } from './button';

interface DialogProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: string;
  description?: ReactNode;
  wide?: boolean;
  /** It fills the window, to leave room for a canvas, and its children are laid out in a column from edge to edge. */
  full?: boolean;
  /** A stray click outside does not close it, because that would lose what it holds. */
  guarded?: boolean;
  children: ReactNode;
}

export function Dialog({ open, onOpenChange, title, description, wide, full, guarded, children }: DialogProps) {
  // Radix returns focus only to a Trigger, and these dialogs are opened from anywhere.
  const opener = useRef<Element>(null);
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      <Radix.Portal>
        <Radix.Overlay
          className={clsx(
            'fixed inset-0 z-50 bg-scrim',
            full
              ? 'flex justify-center p-2 md:p-6'
              : 'grid grid-cols-1 items-start justify-items-center overflow-y-auto p-4 sm:pt-[12vh]',
          )}
        >
          <Radix.Content
            {...(description ? {} : { 'aria-describedby': undefined })}
            onInteractOutside={(event) => guarded && event.preventDefault()}
            onOpenAutoFocus={() => {
              opener.current = document.activeElement;
            }}
            onCloseAutoFocus={() => opener.current instanceof HTMLElement && opener.current.focus()}
            className={clsx(
              'floating relative w-full outline-none',
              full ? 'flex min-w-0 max-w-[100rem] flex-col overflow-hidden' : ['p-5', wide ? 'max-w-2xl' : 'max-w-md'],
            )}
          >
            <div className={full ? 'shrink-0 border-b px-4 py-3' : 'mb-4'}>
              <Radix.Title className="wrap-anywhere pr-8 font-semibold text-base">{title}</Radix.Title>
              {description && (
                <Radix.Description className={clsx('text-muted', full ? 'max-md:sr-only' : 'mt-1')}>
                  {description}
                </Radix.Description>
              )}
            </div>
            {children}
            <Radix.Close
              aria-label="Close"
              className={clsx(
                'absolute rounded-md p-1.5 text-muted hover:bg-hover',
                full ? 'top-2.5 right-3' : 'top-4 right-4',
              )}
            >
              <X aria-hidden className="size-4" />
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function DialogActions({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap justify-end gap-2 not-in-[form.grid]:mt-5">{children}</div>;
}

interface SubmitOrCancelProps extends ComponentProps<typeof Button> {
  onCancel(): void;
}

/** The usual end of a dialog. All but `onCancel` goes to the button that submits. */
export function SubmitOrCancel({ onCancel, ...submit }: SubmitOrCancelProps) {
  return (
    <DialogActions>
      <Button onClick={onCancel}>Cancel</Button>
      <Button type={submit.onClick ? 'button' : 'submit'} variant="primary" {...submit} />
    </DialogActions>
  );
}

/** The end of a dialog that only tells something. */
export function Done({ onClick }: { onClick(): void }) {
  return (
    <DialogActions>
      <Button variant="primary" autoFocus onClick={onClick}>
        Done
      </Button>
    </DialogActions>
  );
}
