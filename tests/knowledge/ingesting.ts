import { serve } from '../support/loopback';
import { until } from '../support/until';

export const add = (api, storeId, body) => api.ok('POST', `/stores/${storeId}/ingestions`, body);

export const addFile = async (api, storeId, name, content, more = {}) =>
  add(api, storeId, { kind: 'file', fileId: (await api.upload(name, content)).id, ...more });

export const ended = (api, { id }) =>
  until(async () => {
    const view = await api.ok('GET', `/ingestions/${id}`);
    return view.status !== 'queued' && view.status !== 'running' && view;
  }, 'the ingestion');

export const syncAgain = async (api, { id }) => ended(api, await api.ok('POST', `/ingestions/${id}/sync`));

export const page = (text, ...links) =>
  `<html><body><nav>${links.map((href) => `<a href="${href}">Link</a>`).join('')}</nav><main>${text}</main></body></html>`;

/** `pages` gives a text, a status, or a status and a location for each path. A test may change it. */
export async function fakeSite(pages) {
  const times: number[] = [];
  const server = await serve(({ url }, response) => {
    times.push(Date.now());
    const answer = pages[url] ?? 404;
    if (typeof answer !== 'string') {
      const [status, location] = [answer].flat();
      return response.writeHead(status, location && { location }).end();
    }
    response.writeHead(200, { 'content-type': url.endsWith('.txt') ? 'text/plain' : 'text/html' }).end(answer);
  });
  return { ...server, pages, times, asked: () => server.calls.map(({ url }) => url) };
}
