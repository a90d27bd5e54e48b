import { expect, it } from 'vitest';
import { UnansweredError } from '@/lib/errors';
import { fakeStep } from '@/tests/support/fake-step';
import { service } from '@/tests/support/scenario';
import { http } from './definition';
import { runHttp } from './run';

const ALL = [1, 2, 3, 4, 5].map((id) => ({ id }));
const from = (offset) => ALL.slice(Number(offset), Number(offset) + 2);
const after = (offset, next) => (Number(offset) + 2 < ALL.length ? next(Number(offset) + 2) : undefined);

/** Each gives the node's config, and the answer to a request's query and JSON body. */
const STYLES = {
  'a Link header': [
    { pagination: { by: 'link' } },
    ({ at = 0 }) => ({
      body: from(at),
      headers: {
        link: `</?at=0,1>; title="a, <b>; rel=next"; rel=first${after(at, (n) => `, <?at=${n}>; REL="last next"`) ?? ''}`,
      },
    }),
  ],
  'a next URL': [
    { pagination: { by: 'next-url', items: 'value', next: '@odata.nextLink' } },
    ({ at = 0 }) => ({ body: { value: from(at), '@odata.nextLink': after(at, (n) => `/?at=${n}`) } }),
  ],
  "the last item's id": [
    { pagination: { by: 'cursor', items: 'data', next: 'data[-1].id', parameter: 'after', more: 'has_more' } },
    ({ after: at = 0 }) => ({ body: { data: from(at), has_more: after(at, Boolean) ?? false } }),
  ],
  'a cursor in the body': [
    {
      method: 'POST',
      body: '{"v": {"n": 2}}',
      pagination: { by: 'cursor', items: 'a.b', next: 'end', parameter: 'v.at', in: 'body' },
    },
    (_, { v: { at = 0, n } }) => ({ body: { a: { b: from(at).slice(0, n ?? 0) }, end: after(at, String) ?? '' } }),
  ],
  'a page number': [{ pagination: { by: 'page', parameter: 'p' } }, ({ p }) => ({ body: from((p - 1) * 2) })],
  'an offset': [{ pagination: { by: 'offset', parameter: 'skip' } }, ({ skip }) => ({ body: from(skip) })],
};

async function list(config, answer, path = '') {
  const { url, calls } = await service((call) =>
    answer(Object.fromEntries(new URLSearchParams(call.url.slice(1))), JSON.parse(call.text || '{}')),
  );
  return { calls, ...(await fakeStep().run(runHttp, { url: url + path, ...config })) };
}

it.each(Object.entries(STYLES))('gives the whole list or none by %s', async (_, [config, answer]) => {
  const upTo = (maxPages) => list({ ...config, pagination: { ...config.pagination, maxPages } }, answer);
  expect((await upTo(3)).body).toEqual(ALL);
  await expect(upTo(2)).rejects.toMatchObject({ code: 'TOO_MANY_PAGES' });
});

it("counts from the author's own page number", async () => {
  const pagination = { by: 'page', parameter: 'p' };
  expect((await list({ pagination }, ({ p }) => ({ body: from(p * 2) }), '/?p=0')).body).toEqual(ALL);
});

it.each([
  ['has no list at "itms". It has: items, more.', { by: 'link', items: 'itms' }],
  ['Page 2 is the same', { by: 'page', parameter: 'ignored', items: 'items' }],
  ['says that there is more, but not where', { by: 'next-url', next: 'typo', items: 'items', more: 'more' }],
  ['nothing at "typo"', { by: 'link', items: 'items', more: 'typo' }],
])('fails with: %s', async (message, pagination) => {
  await expect(list({ pagination }, () => ({ body: { items: [1], more: true } }))).rejects.toThrow(message);
});

const onePage = (next, beside, headers = {}) =>
  list({ pagination: { by: next ? 'cursor' : 'link', items: 'data', next, parameter: 'at' } }, () => ({
    body: { data: [{ id: 1, next: 'of an item' }], ...beside },
    headers,
  }));

it.each([
  ['nextcursor', { nextCursor: 'b' }, 'but "nextCursor" says'],
  ['meta.aftre', { meta: { after: 'b' } }, 'but "meta.after" says'],
  ['after', { meta: { after: 'b' } }, 'but "meta.after" says'],
  ['pagination.token', { paging: { next: { after: 'b' } } }, 'but "paging.next.after" says'],
  ['token', { cursor: 'b' }, 'but "cursor" says'],
  ['token', { has_more: true }, 'but "has_more" says'],
  ['token', {}, 'but its Link header says', { link: '</?at=b>; rel=next' }],
  ['data[-1].key', {}, 'nothing at "data[-1].key"'],
  [undefined, { '@odata.nextLink': '/?at=b' }, 'no Link header to a next page, but "@odata.nextLink" says'],
])('fails rather than shorten a list where %s overlooks the way on in %j', async (next, beside, message, headers?) => {
  await expect(onePage(next, beside, headers)).rejects.toThrow(message);
});

it.each([
  ['paging.next.after', {}],
  ['nextPageToken', { nextSyncToken: 'b', prevPageToken: 'a' }],
  ['paging.next', { paging: { cursors: { before: 'a', after: 'b' } } }],
  ['_links.next.href', { _links: { self: { href: '/' } } }],
  ['next', { text: 'b', next_cursor: '', next_offset: 0 }],
  ['next', { cursor: 'b', has_more: false }],
  ['next', { next: null, cursor: 'a' }],
  [undefined, { total: 1 }],
])('takes a page with nothing at %s and with %j for the only one', async (next, beside) => {
  expect((await onePage(next, beside)).body).toHaveLength(1);
});

it('takes a cursor that a page only repeats for no way on', async () => {
  const pagination = { by: 'cursor', items: 'data', next: 'next', parameter: 'at' };
  const echo = ({ at }) => ({ body: { data: [1], cursor: at } });
  expect((await list({ pagination }, echo, '/?at=b')).body).toEqual([1]);
});

it('follows a next URL to another origin only with nothing of the request', async () => {
  const other = await service(() => ({ body: [2] }));
  const leading = () => ({ body: [1], headers: { link: `<${other.url}>; rel=next` } });
  for (const config of [{ headers: { key: 'a' } }, { method: 'POST', body: {} }])
    await expect(list({ ...config, pagination: {} }, leading)).rejects.toMatchObject({ code: 'PAGINATION_FAILED' });
  expect(other.calls).toEqual([]);
  expect((await list({ pagination: {} }, leading)).body).toEqual([1, 2]);
});

it('gives each page of a write its own key, and leaves in doubt one that fails after its first', async () => {
  const config = { method: 'POST', pagination: { by: 'page', parameter: 'p' } };
  const { calls } = await list({ ...config, idempotent: true }, STYLES['a page number'][1]);
  expect(new Set(calls.map(({ headers }) => headers['idempotency-key'])).size).toBe(4);
  const failing = list(config, ({ p }) => (p === '1' ? { body: [1] } : { status: 503 }));
  await expect(failing).rejects.toThrow(UnansweredError);
  await expect(failing).rejects.toThrow(/^Page 2: /);
});

it('says before a run what a way of paging lacks', () => {
  const faults = http.check({ method: 'GET', bodyType: 'json', pagination: { by: 'cursor', in: 'body' } });
  expect(faults.map(({ message }) => message.split(':')[0])).toEqual(
    ['Next at', 'Parameter', 'Send it in'].map((label) => `Pagination, ${label}`),
  );
});
