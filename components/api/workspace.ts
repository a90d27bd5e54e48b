const KEY = 'millrace.workspace';

let current: string | undefined;

/** The workspace that each request names. A page keeps one from its load to its end, whatever other tabs do. */
export const tabWorkspace = () => current;

/** A link's choice comes first, then the tab's own, then that of the tab which was last in front. */
export function recallWorkspace(): void {
  if (typeof window === 'undefined') return;
  const linked = /^ws_\w+$/.exec(new URLSearchParams(location.search).get('workspace') ?? '')?.[0];
  current ??= linked ?? sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? undefined;
}

export function settleIn(workspaceId: string): void {
  current ??= workspaceId;
}

/** For a reload, and for a link that is opened in a new tab. */
export function rememberWorkspace(): void {
  if (current) for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, current);
}

export function forgetWorkspace(): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(KEY);
}

export const homeOf = (workspaceId: string) => `/workflows?workspace=${workspaceId}`;

/** A full load, so that nothing cached crosses over, and unsaved work is saved where it belongs. */
export const openWorkspace = ({ id }: { id: string }) => location.assign(homeOf(id));
