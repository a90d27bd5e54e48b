import { Building2, ChevronsUpDown, Plus } from 'lucide-react';
import { useState } from 'react';
import type { AccountView, MeView } from '@/lib/services/accounts/schema';
import { useApi } from '../api/queries';
import { openWorkspace } from '../api/workspace';
import { onFirstUse } from '../on-first-use';
import { Menu, MenuChoice, MenuItem, MenuSeparator } from '../ui/menu';

const NewWorkspace = onFirstUse(async () => (await import('./new-workspace')).NewWorkspace);

const FITTING = {
  maxHeight: 'var(--radix-dropdown-menu-content-available-height)',
  maxWidth: '20rem',
  overflowY: 'auto',
} as const;

function Choices({ current, onCreate }: { current: MeView['workspace']; onCreate(): void }) {
  const account = useApi<AccountView>('/account').data;
  const options = (account?.workspaces ?? [current]).map(({ id, name }) => ({
    value: id,
    label: name,
    icon: Building2,
  }));
  return (
    <>
      <MenuChoice
        label="Workspaces"
        value={current.id}
        options={options}
        onChange={(id) => id !== current.id && openWorkspace({ id })}
      />
      {account?.canCreateWorkspaces && (
        <>
          <MenuSeparator />
          <MenuItem icon={Plus} onSelect={onCreate}>
            New workspace…
          </MenuItem>
        </>
      )}
    </>
  );
}

export function Switcher({ me: { workspace, role }, rail }: { me: MeView; rail: boolean | undefined }) {
  const [creating, setCreating] = useState(false);
  const trigger = (
    <button
      type="button"
      aria-label={`Workspace: ${workspace.name}`}
      title={workspace.name}
      className="mb-2 flex shrink-0 items-center gap-2 rounded-md p-1 text-left hover:bg-hover"
    >
      <span className="grid size-6 shrink-0 place-items-center rounded-md border bg-surface font-semibold text-xs uppercase">
        {[...workspace.name][0]}
      </span>
      {!rail && (
        <>
          <span className="min-w-0 flex-1">
            <span className="block truncate font-medium">{workspace.name}</span>
            <span className="block text-faint text-xs capitalize">{role}</span>
          </span>
          <ChevronsUpDown aria-hidden className="size-3.5 text-faint" />
        </>
      )}
    </button>
  );
  return (
    <>
      <Menu trigger={trigger} align="start" style={FITTING}>
        <Choices current={workspace} onCreate={() => setCreating(true)} />
      </Menu>
      {creating && <NewWorkspace onClose={() => setCreating(false)} />}
    </>
  );
}
