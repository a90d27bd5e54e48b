import type { ServerResponse } from 'node:http';
import { html, raw } from 'hono/html';
import type { ConfigOf } from '@/lib/graph/node';
import { formatBytes, LIMITS } from '@/lib/limits';
import type { FormField, form } from '@/lib/nodes/trigger/form/definition';
import { newToken } from '@/lib/platform/crypto';

type Markup = ReturnType<typeof html>;

/** A second press of the button, or a reload of the answer, sends the same value under this name. */
export const SUBMISSION = '_submission';

/** What a visitor sent, and what was wrong with it. */
export interface Attempt {
  values: ReadonlyMap<string, unknown>;
  message: string;
  field: unknown;
}

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; --accent: light-dark(#0a6b6e, #4cc7c2);
  --muted: light-dark(#4b5b5e, #a5b4b6); --line: light-dark(#8b9a9c, #5b6b6e); --danger: light-dark(#b62f2b, #f58b84) }
* { box-sizing: border-box; margin: 0; overflow-wrap: anywhere }
body { padding: clamp(12px, 8vw, 72px) 12px; background: light-dark(#f5f7f7, #0c1112); color: light-dark(#142022, #e6eded) }
main, form, .field { display: grid; grid-template-columns: minmax(0, 1fr); gap: 20px }
main { max-width: 34rem; margin: auto; padding: clamp(20px, 5vw, 36px); border-radius: 12px;
  background: light-dark(#fff, #121819); border: 1px solid light-dark(#e1e7e7, #242f31) }
h1 { font-size: 1.4rem; line-height: 1.25; letter-spacing: -0.01em }
p { white-space: pre-line } .about, small { color: var(--muted); font-weight: 400 } h1 + .about { margin-top: -10px }
.field { gap: 6px } label { font-weight: 550 }
input, select, textarea, button { font: inherit; font-size: 16px; color: inherit; accent-color: var(--accent) }
input:not([type=checkbox]), select, textarea { width: 100%; min-height: 42px; padding: 8px 12px; border-radius: 8px;
  border: 1px solid var(--line); background: light-dark(#fff, #0e1415) }
input[type=checkbox] { width: 18px; height: 18px; margin-right: 8px; vertical-align: -3px }
textarea { resize: vertical } :focus-visible { outline: 2px solid var(--accent); outline-offset: 1px }
[aria-invalid=true] { border-color: var(--danger) !important }
[role=alert] { padding: 10px 12px; border-radius: 8px; color: var(--danger); background: light-dark(#fdecea, #351a19) }
button { justify-self: start; min-height: 42px; padding: 0 22px; border: 0; border-radius: 8px; cursor: pointer;
  font-weight: 600; background: var(--accent); color: light-dark(#fff, #04201f) }`;

/** Any site may frame it: it has no script, and acts with nobody's cookie. */
const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy':
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; base-uri 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'x-robots-tag': 'noindex',
  // With no-store, going back would empty the fields.
  'cache-control': 'private, no-cache',
};

function control({ name, type, choices = [], optional, help }: FormField, attempt: Attempt | undefined): Markup {
  const sent = attempt?.values.get(name);
  const value = typeof sent === 'string' ? sent : '';
  const common = html`id="${name}" name="${name}" aria-invalid="${String(attempt?.field === name)}"
    ${help ? html`aria-describedby="${name}-help"` : ''} ${optional || type === 'checkbox' ? '' : 'required'}`;
  const option = (choice: string) =>
    html`<option value="${choice}" ${choice === value ? 'selected' : ''}>${choice}</option>`;
  if (type === 'longText') return html`<textarea ${common} rows="5">${value}</textarea>`;
  if (type === 'choice')
    return html`<select ${common}><option value="">Choose…</option>${choices.map(option)}</select>`;
  if (type === 'checkbox') return html`<input ${common} type="checkbox" ${sent ? 'checked' : ''}>`;
  if (type === 'file') return html`<input ${common} type="file">`;
  return html`<input ${common} type="${type}" value="${value}" ${type === 'number' ? html`step="any"` : ''}>`;
}

function row(field: FormField, attempt: Attempt | undefined): Markup {
  const { name, type, label = name, help, optional } = field;
  const input = control(field, attempt);
  const labelled =
    type === 'checkbox'
      ? html`<label>${input}${label}</label>`
      : html`<label for="${name}">${label} ${optional ? html`<small>(optional)</small>` : ''}</label>${input}`;
  return html`<div class="field">${labelled}${help ? html`<small id="${name}-help">${help}</small>` : ''}</div>`;
}

export function formBody({ description, fields, button }: ConfigOf<typeof form>, attempt?: Attempt): Markup {
  const limit = `${attempt ? 'Choose your files again. They' : 'Files'} may have ${formatBytes(LIMITS.deliveryWithFilesBytes)} in all.`;
  return html`${description ? html`<p class="about">${description}</p>` : ''}
    ${attempt ? html`<p role="alert">${attempt.message}</p>` : ''}
    <form method="post" enctype="multipart/form-data">
      ${fields.map((field) => row(field, attempt))}
      ${fields.some(({ type }) => type === 'file') ? html`<small>${limit}</small>` : ''}
      <input type="hidden" name="${SUBMISSION}" value="${newToken()}">
      <button>${button}</button>
    </form>`;
}

export const notice = (text: string, role: 'status' | 'alert') => html`<p role="${role}">${text}</p>`;

export function sendPage(outgoing: ServerResponse, status: number, title: string, body: Markup): void {
  const page = html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><link rel="icon" href="data:,"><style>${raw(STYLE)}</style>
<body><main><h1>${title}</h1>${body}</main></body></html>`;
  outgoing.writeHead(status, HEADERS).end(String(page));
}
