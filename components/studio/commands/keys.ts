/** Such as `mod+shift+z`, where `mod` is Command on a Mac and Control elsewhere. */
export type Keys = string;

export function matches(keys: Keys, event: KeyboardEvent): boolean {
  const parts = keys.split('+');
  return (
    event.key.toLowerCase() === parts.at(-1) &&
    parts.includes('mod') === (event.metaKey || event.ctrlKey) &&
    parts.includes('shift') === event.shiftKey &&
    !event.altKey
  );
}

/** The first of a command's shortcuts, as this keyboard names it. */
export function describeKeys([keys]: Keys[] = []): string | undefined {
  const isMac = navigator.userAgent.includes('Mac');
  const names: Record<string, string> = isMac ? { mod: '⌘', shift: '⇧', enter: '↩' } : { mod: 'Ctrl' };
  return keys
    ?.split('+')
    .map((part) => names[part] ?? part.charAt(0).toUpperCase() + part.slice(1))
    .join(isMac ? '' : ' ');
}
