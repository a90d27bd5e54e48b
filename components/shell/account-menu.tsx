import { ChevronsUpDown, LogOut, Monitor, Moon, Sun } from 'lucide-react';
import { useState } from 'react';
import type { MeView } from '@/lib/services/accounts/schema';
import { signOut } from '../accounts/sign-out';
import { useAction } from '../api/queries';
import { Menu, MenuChoice, MenuItem, MenuSeparator } from '../ui/menu';
import { applyTheme, currentTheme, type Theme } from './theme';

const THEMES = [
  { value: 'system', label: 'System theme', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;

function ThemeChoice() {
  const [theme, setTheme] = useState(currentTheme);
  function choose(chosen: Theme) {
    setTheme(chosen);
    applyTheme(chosen);
  }
  return <MenuChoice label="Theme" value={theme} onChange={choose} options={THEMES} />;
}

export function AccountMenu({ me: { user, workspace }, rail }: { me: MeView; rail: boolean | undefined }) {
  const leave = useAction(signOut);
  const name = user?.name ?? workspace.name;
  const trigger = (
    <button
      type="button"
      aria-label={`Account: ${name}`}
      className="flex shrink-0 items-center gap-2 rounded-md p-1 text-left hover:bg-hover"
    >
      <span className="grid size-6 shrink-0 place-items-center rounded-full bg-accent-soft font-semibold text-accent text-xs uppercase">
        {[...name][0]}
      </span>
      {!rail && (
        <>
          <span className="min-w-0 flex-1">
            <span className="block truncate font-medium">{name}</span>
            <span className="block truncate text-faint text-xs">{user?.email}</span>
          </span>
          <ChevronsUpDown aria-hidden className="size-3.5 text-faint" />
        </>
      )}
    </button>
  );
  return (
    <Menu trigger={trigger} side="top" align="start">
      <ThemeChoice />
      <MenuSeparator />
      <MenuItem icon={LogOut} onSelect={() => leave.mutate()}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
