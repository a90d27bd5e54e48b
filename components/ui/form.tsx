import type { ReactNode } from 'react';
import type { ApiError } from '../api/client';
import { Notice } from './states';

export function fieldError(error: ApiError | null, name: string): string | undefined {
  // The message begins with the field's path, which its label already says.
  return error?.field === name ? error.message.replace(`${name}: `, '') : undefined;
}

interface FormProps<Name extends string> {
  /** The `name`s of its controls. An error about anything else is shown above them. */
  names: Name[];
  error: ApiError | null;
  onSubmit: (values: Record<Name, string>) => void;
  children: ReactNode;
}

export function Form<Name extends string>({ names, error, onSubmit, children }: FormProps<Name>) {
  return (
    <form
      // Sent before the script has loaded, a GET would put a password into the address.
      method="post"
      className="grid grid-cols-1 gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        onSubmit(Object.fromEntries(names.map((name) => [name, data.get(name)])) as Record<Name, string>);
      }}
    >
      {error && !names.some((name) => name === error.field) && <Notice>{error.message}</Notice>}
      {children}
    </form>
  );
}
