import clsx from 'clsx';
import { Popover as Radix } from 'radix-ui';
import type { ReactElement } from 'react';

interface PopoverProps extends Radix.PopoverContentProps, Pick<Radix.PopoverProps, 'open' | 'onOpenChange'> {
  trigger: ReactElement;
  label: string;
}

export function Popover({ trigger, label, open, onOpenChange, className, ...props }: PopoverProps) {
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          aria-label={label}
          sideOffset={6}
          collisionPadding={8}
          {...props}
          className={clsx(
            'floating max-h-(--radix-popover-content-available-height) overflow-auto outline-none',
            className,
          )}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}
