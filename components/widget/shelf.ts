/** What the browser keeps of a conversation. What was said stays on the server. */
export interface Kept {
  token?: string | undefined;
  /** An answer may still come, so the chat listens even while it is closed. */
  expecting?: boolean;
  /** How many answers there are, and how many the visitor has seen. */
  answers?: number;
  seen?: number;
}

/** Not verified here: it only picks the shelf. The server binds each session to the subject that it was issued for. */
export function subjectOf(identity: string | null): string {
  try {
    return identity
      ? `${JSON.parse(atob((identity.split('.')[1] ?? '').replace(/-/g, '+').replace(/_/g, '/'))).sub}`
      : '';
  } catch {
    return '?';
  }
}

/** Each person who signs in on this browser has a shelf of their own. Where storage is forbidden, it lasts as the page does. */
export function openShelf(name: string) {
  let kept: Kept = {};
  function read(): Kept {
    try {
      kept = JSON.parse(localStorage.getItem(name) ?? 'null') ?? kept;
    } catch {}
    return kept;
  }
  return {
    read,
    write(change: Kept): void {
      kept = { ...read(), ...change };
      try {
        localStorage.setItem(name, JSON.stringify(kept));
      } catch {}
    },
  };
}
