import { IconButton } from '@/components/ui/button';
import { describeKeys } from './keys';
import type { Command } from './use-commands';

interface CommandButtonProps {
  command: Command;
  size?: 'sm';
  disabled?: boolean;
}

export function CommandButton({ command: { icon, label, keys, run }, ...button }: CommandButtonProps) {
  return <IconButton {...button} icon={icon} label={label} shortcut={describeKeys(keys)} onClick={run} />;
}
