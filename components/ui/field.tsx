import clsx from 'clsx';
import { createContext, type ReactNode, use, useId } from 'react';

const FieldContext = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>({});

/** The attributes that tie a control to the Field around it. Input, Textarea, Select and Switch apply them. */
export const useFieldControl = () => use(FieldContext);

interface FieldProps {
  label: ReactNode;
  help?: ReactNode;
  error?: string | undefined;
  /** Puts the control beside the label, as suits a switch. */
  inline?: boolean;
  className?: string;
  children: ReactNode;
}

export function Field({ label, help, error, inline, className, children }: FieldProps) {
  const id = useId();
  const noteId = error || help ? `${id}-note` : undefined;
  return (
    <div
      className={clsx('grid content-start gap-1.5', inline ? 'grid-cols-[1fr_auto] gap-x-4' : 'grid-cols-1', className)}
    >
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <FieldContext value={{ id, 'aria-describedby': noteId, 'aria-invalid': error ? true : undefined }}>
        {children}
      </FieldContext>
      {noteId && (
        <p
          id={noteId}
          role={error ? 'alert' : undefined}
          className={clsx('text-xs', error ? 'text-danger' : 'text-faint')}
        >
          {error || help}
        </p>
      )}
    </div>
  );
}
