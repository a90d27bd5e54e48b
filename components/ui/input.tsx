import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import { Switch as Radix } from 'radix-ui';
import type { ComponentProps } from 'react';
import { useFieldControl } from './field';

export function Input({ className, ...props }: ComponentProps<'input'>) {
  return <input {...useFieldControl()} {...props} className={clsx('control h-10 sm:h-8', className)} />;
}

/** Grows with its text. */
export function Textarea({ className, ...props }: ComponentProps<'textarea'>) {
  return (
    <textarea
      {...useFieldControl()}
      {...props}
      className={clsx('control field-sizing-content block max-h-96 min-h-16 py-1.5', className)}
    />
  );
}

/** The browser's own select, which phones and screen readers know best. Its children are `<option>`s. */
export function Select({ className, ...props }: ComponentProps<'select'>) {
  return (
    <span className={clsx('relative block min-w-0', className)}>
      <select {...useFieldControl()} {...props} className="control h-10 appearance-none truncate pr-7 sm:h-8" />
      <ChevronDown aria-hidden className="pointer-events-none absolute inset-y-0 right-2 my-auto size-3.5 text-faint" />
    </span>
  );
}

export function Switch(props: Omit<Radix.SwitchProps, 'className'>) {
  return (
    <Radix.Root
      {...useFieldControl()}
      {...props}
      className="h-5 w-9 shrink-0 rounded-full bg-line-strong p-0.5 transition-colors disabled:opacity-50 aria-checked:bg-accent"
    >
      <Radix.Thumb className="block size-4 rounded-full bg-surface shadow-card transition-transform data-[state=checked]:translate-x-4" />
    </Radix.Root>
  );
}
