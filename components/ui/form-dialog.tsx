import type { ReactNode } from 'react';
import type { ApiError } from '../api/client';
import { Button } from './button';
import { Dialog, DialogActions } from './dialog';
import { Form } from './form';

interface FormDialogProps<Name extends string> {
  title: string;
  description?: string;
  names: Name[];
  /** From `useAction`, with `inlineError`. */
  action: { mutate(values: Record<Name, string>): void; error: ApiError | null; isPending: boolean };
  submit: string;
  onClose(): void;
  children: ReactNode;
}

export function FormDialog<Name extends string>({
  names,
  action,
  submit,
  onClose,
  children,
  ...heading
}: FormDialogProps<Name>) {
  return (
    <Dialog open guarded onOpenChange={onClose} {...heading}>
      <Form names={names} error={action.error} onSubmit={action.mutate}>
        {children}
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={action.isPending}>
            {submit}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
