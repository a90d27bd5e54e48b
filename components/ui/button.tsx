import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import { Slot } from 'radix-ui';
import type { ComponentProps } from 'react';
import { Tooltip } from './tooltip';

const BASE =
  'inline-flex shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium transition-colors disabled:opacity-50';

const VARIANTS = {
  primary: 'bg-accent text-on-accent shadow-card not-disabled:hover:bg-accent-hover',
  secondary: 'border border-line-strong bg-surface text-ink shadow-card not-disabled:hover:bg-hover',
  ghost: 'text-muted not-disabled:hover:bg-hover not-disabled:hover:text-ink aria-expanded:bg-hover',
  danger: 'bg-danger text-surface shadow-card not-disabled:hover:opacity-90',
};

const SIZES = { sm: 'h-7 px-2 text-xs', md: 'h-10 px-3 text-sm sm:h-8' };

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  icon?: LucideIcon;
  /** Shows a spinner and takes no clicks. */
  busy?: boolean;
  /** Styles the only child, such as a link, instead of rendering a button. */
  asChild?: boolean;
}

export function Button({ variant = 'secondary', size = 'md', icon, busy, asChild, children, ...props }: ButtonProps) {
  const Root = asChild ? Slot.Root : 'button';
  const Icon = busy ? LoaderCircle : icon;
  return (
    <Root
      type={asChild ? undefined : 'button'}
      {...props}
      disabled={props.disabled || busy}
      className={clsx(BASE, VARIANTS[variant], SIZES[size], props.className)}
    >
      {Icon && <Icon aria-hidden className={clsx('size-3.5', busy && 'animate-spin')} />}
      <Slot.Slottable>{children}</Slot.Slottable>
    </Root>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children' | 'busy' | 'asChild'> {
  icon: LucideIcon;
  /** Its accessible name and its tooltip. */
  label: string;
  shortcut?: string;
}

export function IconButton({ icon: Icon, label, shortcut, variant = 'ghost', size = 'md', ...props }: IconButtonProps) {
  return (
    <Tooltip label={label} shortcut={shortcut}>
      <button
        type="button"
        aria-label={label}
        {...props}
        className={clsx(BASE, VARIANTS[variant], size === 'sm' ? 'size-6' : 'size-8', props.className)}
      >
        <Icon aria-hidden className={size === 'sm' ? 'size-3.5' : 'size-4'} />
      </button>
    </Tooltip>
  );
}
