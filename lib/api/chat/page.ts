import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { gzipSync } from 'node:zlib';
import { html, raw } from 'hono/html';
import { pageHeaders } from '../content-policy';
import type { Chat } from './gate';

const STYLE = `html, body, main { height: 100%; margin: 0 } html { color-scheme: light dark }
.light { color-scheme: light } .dark { color-scheme: dark } p { padding: 48px 24px; font: 15px system-ui; text-align: center }`;

/** The hosted page: the widget, filling the window. Without a chat, it says that there is none. */
export function sendChatPage(outgoing: ServerResponse, chat: Chat | undefined): void {
  const { title = 'Chat', theme = 'auto', allowedOrigins = [], pictureOrigins = [] } = chat?.config ?? {};
  const { nonce, headers } = pageHeaders({
    'frame-ancestors': ["'self'", ...allowedOrigins],
    'img-src': ['data:', 'blob:', ...pictureOrigins],
  });
  const content = chat
    ? html`<script nonce="${nonce}" src="widget.js" data-chat="${chat.publicId}" data-page></script><noscript><p>This chat needs JavaScript.</p></noscript>`
    : html`<p>There is no chat at this address right now.</p>`;
  const page = html`<!doctype html>
<html lang="en" class="${theme}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content">
<meta name="robots" content="noindex">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${raw(STYLE)}</style>
<main>${content}</main>
</html>`;
  outgoing.writeHead(chat ? 200 : 404, {
    ...headers,
    'content-type': 'text/html; charset=utf-8',
    'cache-control': 'no-store',
  });
  outgoing.end(`${page}`);
}

async function loadScript() {
  // The build puts it beside the server's own bundle.
  const plain = await readFile(new URL('./widget.js', import.meta.url));
  return { plain, zipped: gzipSync(plain, { level: 9 }), etag: `W/"${hash('sha256', plain, 'base64url')}"` };
}

let script: Awaited<ReturnType<typeof loadScript>> | undefined;

export async function sendWidgetScript({ headers }: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  script ??= await loadScript();
  const { plain, zipped, etag } = script;
  const shared = {
    etag,
    vary: 'accept-encoding',
    'cache-control': 'public, max-age=600, stale-while-revalidate=86400',
    'access-control-allow-origin': '*',
    'cross-origin-resource-policy': 'cross-origin',
  };
  if (headers['if-none-match'] === etag) return void outgoing.writeHead(304, shared).end();
  const body = /\bgzip\b/.test(`${headers['accept-encoding']}`) ? zipped : plain;
  outgoing.writeHead(200, {
    ...shared,
    ...(body === zipped && { 'content-encoding': 'gzip' }),
    'content-type': 'text/javascript; charset=utf-8',
    'content-length': body.length,
    'x-content-type-options': 'nosniff',
  });
  outgoing.end(body);
}
