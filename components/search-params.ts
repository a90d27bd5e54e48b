/** Keeps a choice in the address, so that a reload, Back and a shared link keep it. An empty value is taken out. */
export function setSearchParams(changes: Record<string, string | undefined>): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  if (url.href !== location.href) history.replaceState(null, '', url);
}
