/** What a spreadsheet would run as a formula, or what would look guarded already. A signed number is harmless. */
const NEEDS_GUARD = /^(?![+-][\d.,]+$)'*[=+\-@\t\r]./s;

/** CSV has no types, so an apostrophe is the only way to keep such a value text. */
export const guard = (text: string) => (NEEDS_GUARD.test(text) ? `'${text}` : text);

export const unguard = (text: string) => (text[0] === "'" && NEEDS_GUARD.test(text.slice(1)) ? text.slice(1) : text);
