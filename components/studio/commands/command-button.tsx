import { IconButton } from '@/components/ui/button';
import { MenuItem } from '@/components/ui/menu';
import type { Command } from './command';
import { describeKeys } from './keys';

interface CommandButtonProps {
  command: Command;
  size?: 'sm';
  disabled?: boolean;
}

export function CommandButton({ command: { icon, label, keys, run }, ...button }: CommandButtonProps) {
  return <IconButton {...button} icon={icon} label={label} shortcut={describeKeys(keys)} onClick={() => run()} />;
}

export function CommandItem({ command, onSelect = () => command.run() }: { command: Command; onSelect?: () => void }) {
  const { icon, label, keys, danger } = command;
  return (
    <MenuItem icon={icon} shortcut={describeKeys(keys)} danger={danger} onSelect={onSelect}>
      {label}
    </MenuItem>
  );
}
