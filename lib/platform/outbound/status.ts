export function isTransientStatus(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}

/** Retry-After holds seconds or a date. OpenAI and Azure may give the finer Retry-After-Ms, or only that. */
export function retryAfterMs(headers: Record<string, string> | undefined): number | undefined {
  const fine = Number(headers?.['retry-after-ms']);
  if (fine > 0 && Number.isFinite(fine)) return Math.ceil(fine);
  const text = headers?.['retry-after'] ?? '';
  const ms = /^\d+(\.\d+)?$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, Math.ceil(ms));
}

const EXCERPT_CHARACTERS = 300;

/** The start of what a server said, on one line. Mask secrets first: half of one is no longer recognised. */
export function excerpt(text: string): string {
  const start = text.trim().slice(0, EXCERPT_CHARACTERS + 1);
  const shown = start.length > EXCERPT_CHARACTERS ? `${start.slice(0, -1)}…` : start;
  return shown.replace(/\s+/g, ' ');
}
