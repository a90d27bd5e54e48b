import clsx from 'clsx';
import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Radix } from 'radix-ui';
import type { ReactElement } from 'react';
import { Kbd } from './kbd';

const ITEM =
  'flex h-10 cursor-pointer select-none items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-hover data-disabled:opacity-50 sm:h-8';

export function Menu({ trigger, ...props }: { trigger: ReactElement } & Radix.DropdownMenuContentProps) {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          {...props}
          className="floating min-w-48 p-1 outline-none"
        />
      </Radix.Portal>
    </Radix.Root>
  );
}

interface MenuItemProps extends Radix.DropdownMenuItemProps {
  icon?: LucideIcon;
  shortcut?: string;
  danger?: boolean;
}

export function MenuItem({ icon: Icon, shortcut, danger, children, ...props }: MenuItemProps) {
  return (
    <Radix.Item {...props} className={clsx(ITEM, danger && 'text-danger')}>
      {Icon && <Icon aria-hidden className="size-3.5 opacity-70" />}
      <span className="flex-1">{children}</span>
      {shortcut && <Kbd>{shortcut}</Kbd>}
    </Radix.Item>
  );
}

interface MenuChoiceProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  options: readonly { value: Value; label: string; icon: LucideIcon }[];
}

export function MenuChoice<Value extends string>({ label, value, onChange, options }: MenuChoiceProps<Value>) {
  return (
    <Radix.RadioGroup aria-label={label} value={value}>
      {options.map((option) => (
        <Radix.RadioItem
          key={option.value}
          value={option.value}
          onSelect={() => onChange(option.value)}
          className={ITEM}
        >
          <option.icon aria-hidden className="size-3.5 shrink-0 opacity-70" />
          <span className="flex-1 truncate">{option.label}</span>
          {option.value === value && <Check aria-hidden className="size-3.5 text-accent" />}
        </Radix.RadioItem>
      ))}
    </Radix.RadioGroup>
  );
}

export function MenuSeparator() {
  return <Radix.Separator className="-mx-1 my-1 h-px bg-line" />;
}
