import { html } from 'hono/html';

/** All of it is plain text, and stays text in the HTML that is made of it. */
export interface Letter {
  subject: string;
  /** Blank lines part its paragraphs. */
  text: string;
  /** Shown as a button. `path` begins with a slash, and follows the installation's public address. */
  link?: { label: string; path: string } | undefined;
}

const PAGE = 'max-width:560px;margin:0 auto;padding:24px;font:15px/1.5 system-ui,sans-serif;color:#1c1f26';
const BUTTON =
  'display:inline-block;padding:9px 16px;border-radius:6px;background:#0a6b6e;color:#fff;text-decoration:none';

export async function compose({ subject, text, link }: Letter, origin: string) {
  const url = link && origin + link.path;
  const body = await html`<!doctype html><html lang="en"><body><div style="${PAGE}">
<h1 style="font-size:18px">${subject}</h1>
${text.split(/\n{2,}/).map((paragraph) => html`<p style="white-space:pre-wrap">${paragraph}</p>`)}
${link && html`<p><a href="${url}" style="${BUTTON}">${link.label}</a></p>`}
</div></body></html>`;
  return { subject, text: link ? `${text}\n\n${link.label}: ${url}\n` : text, html: body.toString() };
}
