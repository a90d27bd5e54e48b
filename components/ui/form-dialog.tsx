import type { ReactNode } from 'react';
import type { ApiError } from '../api/client';
import { Dialog, SubmitOrCancel } from './dialog';
import { Form } from './form';

interface FormDialogProps<Name extends string> {
  title: string;
  description?: string;
  wide?: boolean;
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
        <SubmitOrCancel onCancel={onClose} busy={action.isPending}>
          {submit}
        </SubmitOrCancel>
      </Form>
    </Dialog>
  );
}
