import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

/** A button that shows only an icon. */
export function Tool({
  icon: Icon,
  label,
  className = 'tool',
  ...props
}: ComponentProps<'button'> & { icon: LucideIcon; label: string }) {
  return (
    <button type="button" className={className} aria-label={label} title={label} {...props}>
      <Icon aria-hidden />
    </button>
  );
}
