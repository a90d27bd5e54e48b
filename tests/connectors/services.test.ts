import { describe, expect, it } from 'vitest';
import { describeOnSqlite } from '../support/database';
import { fakeSheets } from '../support/fake-sheets';
import { fakeSlack } from '../support/fake-slack';
import { line, node } from '../support/flows';
import { sendJson, serve } from '../support/loopback';
import { latch } from '../support/scenario';
import { until } from '../support/until';
import { failing, useConnectors } from './suite';

const RETRYING = { onError: { retries: 1 } };
const tooMany = (response) => sendJson(response, { ok: false, error: 'ratelimited' }, 429, { 'retry-after': '0' });

describeOnSqlite('connectors to services', (fresh) => {
  const { suite, run } = useConnectors(fresh);

  describe('Slack', () => {
    async function open() {
      const slack = await fakeSlack();
      await suite.api.ok('PUT', '/credentials/SLACK', slack.credential);
      const call = (config, input?, rest?) =>
        run('slack', { credential: 'SLACK', channel: 'C1', baseUrl: slack.url, ...config }, input, rest);
      return { slack, call };
    }

    it('posts, replies and reads, and lets no value mention anyone', async () => {
      const { slack, call } = await open();
      const { output } = await call(
        { channel: '#support', text: '<@U2> *New:* {{ $json.said }}' },
        { said: '<!channel> & co' },
      );
      await call({ thread: output.ts }, { text: '<!here>' });
      expect(slack.messages.map(({ text }) => text)).toEqual([
        '<@U2> *New:* &lt;!channel&gt; &amp; co',
        '&lt;!here&gt;',
      ]);
      expect((await call({ operation: 'read' })).output.messages).toEqual([
        { ts: output.ts, user: 'U1', text: '<@U2> *New:* <!channel> & co' },
      ]);
      expect((await call({ operation: 'read', thread: output.ts, limit: 1 })).output.hasMore).toBe(true);
    });

    it('fails on a refusal, waits out a 429, and does not repeat what may have been posted', async () => {
      const { slack, call } = await open();
      expect(await call({ channel: '#other', text: 'Hi' })).toMatchObject(failing('SLACK_ERROR', /channel_not_found/));
      expect(await call({ text: 'x'.repeat(40_001) })).toMatchObject(failing('INVALID_PARAMETER', /40000/));
      slack.faults.push(tooMany);
      expect((await call({ text: 'Hi' })).status).toBe('succeeded');
      for (const fault of [
        (to) => sendJson(to, { ok: false, error: 'internal_error' }),
        (to) => sendJson(to, {}, 504),
      ]) {
        slack.faults.push(fault);
        expect(await call({ text: 'Again' }, {}, RETRYING)).toMatchObject(failing('OUTCOME_UNKNOWN'));
      }
      expect(slack.messages).toHaveLength(1);
    });

    it('posts nothing after a 429 if its run has been cancelled meanwhile', async () => {
      const { api, app } = suite;
      const { slack } = await open();
      const refusing = latch();
      slack.faults.push(refusing.open);
      const say = node('say', 'slack', { credential: 'SLACK', channel: 'C1', baseUrl: slack.url, text: 'Hi' });
      const { id } = await api.begin(await api.publish(line([say])));
      const response = await refusing;
      await api.ok('POST', `/runs/${id}/cancel`);
      tooMany(response);
      await until(() => !app.server.runtime.historyHeld(id), 'the step to end');
      expect(slack.messages).toEqual([]);
    });

    it('sends its token to no other host', async () => {
      const [{ call }, other] = [await open(), await serve((_, response) => response.end())];
      expect(await call({ text: 'Hi', baseUrl: other.url })).toMatchObject(failing('CREDENTIAL_HOST_REFUSED'));
      expect(other.calls).toEqual([]);
    });
  });

  describe('Google Sheets', () => {
    async function open() {
      const book = {
        Empty: [],
        "Q1's leads": [
          ['Leads'],
          [],
          ['', 'Email', 'Score', 'Note'],
          ['', 'a@example.com', 1],
          [],
          ['', 'b@example.com', 2, 'kept'],
        ],
      };
      const google = await fakeSheets(book);
      await suite.api.ok('PUT', '/credentials/GOOGLE', google.credential);
      const spreadsheet = 'https://docs.google.com/spreadsheets/d/book/edit?gid=1#gid=1';
      const call = (config, input?, rest?) =>
        run('google-sheets', { credential: 'GOOGLE', spreadsheet, baseUrl: google.url, ...config }, input, rest);
      return { book, leads: book["Q1's leads"], google, call };
    }

    it('reads rows under a title, past empty ones', async () => {
      const { call } = await open();
      expect((await call({})).output.rows).toEqual([
        { Email: 'a@example.com', Score: 1, Note: '' },
        { Email: 'b@example.com', Score: 2, Note: 'kept' },
      ]);
      expect((await call({ spreadsheet: 'book' })).output).toEqual({ rows: [], columns: [], sheet: 'Empty' });
      expect(await call({ sheet: 'Q2' })).toMatchObject(failing('UNKNOWN_SHEET', /"Empty"/));
      expect(await call({ spreadsheet: 'other' })).toMatchObject(failing('HTTP_ERROR', /not found/));
    });

    it('appends by the names of columns, keeps a leading = as text, and gives an empty sheet a header', async () => {
      const { book, leads, call } = await open();
      await call({ operation: 'append', rows: { note: '{{ $json.note }}', EMAIL: 'c@example.com' } }, { note: '=1+1' });
      expect(leads.at(-1)).toEqual(['', 'c@example.com', '', '=1+1']);
      await call({ operation: 'append', sheet: 'empty', rows: '{{ $json.rows }}' }, { rows: [{ a: 1 }, { b: true }] });
      expect(book.Empty).toEqual([['a', 'b'], [1], ['', true]]);
      expect(await call({ operation: 'append', rows: { Phone: 1 } })).toMatchObject(
        failing('INVALID_PARAMETER', /no column "Phone"/),
      );
    });

    it('reads only the top of a long sheet to append, and puts a new header in the row that is named', async () => {
      const { book, leads, google, call } = await open();
      leads.push(...Array(500).fill(['', 'old@example.com', 0]));
      await call({ operation: 'append', rows: { Score: 5 } });
      expect(leads.slice(506)).toEqual([['', '', 5]]);
      expect(google.calls.filter(({ url }) => url.includes('/values/'))).toMatchObject([
        { url: expect.stringContaining('!1%3A200?') },
      ]);
      book.Empty.push(['Title']);
      await call({ operation: 'append', sheet: 'Empty', headerRow: 3, rows: { a: 1 } });
      expect((await call({ sheet: 'Empty', headerRow: 3 })).output.rows).toEqual([{ a: 1 }]);
    });

    it('updates only the given cells of the rows with the keys, or nothing', async () => {
      const { leads, call } = await open();
      const update = (rows, more?) =>
        call({ operation: 'update', key: 'Email', rows: '{{ $json.rows }}', ...more }, { rows });
      const rows = [
        { Email: 'b@example.com', Score: 9 },
        { Email: 'new@example.com', Score: 1 },
        { Email: 'new@example.com', Note: 'x' },
      ];
      expect(await update(rows)).toMatchObject(failing('KEY_NOT_FOUND'));
      expect(leads[5][2]).toBe(2);
      expect((await update(rows, { ifMissing: 'append' })).output).toMatchObject({ updated: 1, appended: 1 });
      expect(leads.slice(5)).toEqual([
        ['', 'b@example.com', 9, 'kept'],
        ['', 'new@example.com', 1, 'x'],
      ]);
      leads.push(['', 'b@example.com']);
      expect(await update(rows)).toMatchObject(failing('INVALID_PARAMETER', /Rows 6 and 8/));
    });

    it('tries again after a lost read, and not after a lost write', async () => {
      const { leads, google, call } = await open();
      const append = () => call({ operation: 'append', rows: { Score: 5 } }, {}, RETRYING);
      google.faults.push({ method: 'GET', answer: (response) => response.destroy() });
      expect((await append()).status).toBe('succeeded');
      google.faults.push({ method: 'POST', answer: (response) => response.destroy() });
      expect(await append()).toMatchObject(failing('OUTCOME_UNKNOWN'));
      google.faults.push({ method: 'POST', answer: (response) => sendJson(response, {}, 503) });
      expect(await append()).toMatchObject(failing('OUTCOME_UNKNOWN'));
      expect(leads).toHaveLength(7);
    });

    it('widens an empty sheet for rows of more columns than it has', async () => {
      const { book, call } = await open();
      const rows = Object.fromEntries(Array.from({ length: 30 }, (_, column) => [`c${column}`, column]));
      await call({ operation: 'append', sheet: 'Empty', rows: '{{ $json.rows }}' }, { rows });
      expect(book.Empty).toEqual([Object.keys(rows), Object.values(rows)]);
    });
  });

  describe('Web Search', () => {
    const hit = { title: 'Mills', url: 'https://example.com/mills' };
    const query = 'a&b "c"';

    it.each([
      [
        'searxng',
        ({ url }) => url === '/search?q=a%26b+%22c%22&format=json',
        { results: [{ ...hit, content: 'Water' }, hit] },
      ],
      [
        'brave',
        ({ url, headers }) =>
          url.startsWith('/res/v1/web/search?q=a%26b+%22c%22&count=1') && headers['x-subscription-token'] === 'key',
        { web: { results: [{ ...hit, description: 'Water' }] } },
      ],
      [
        'tavily',
        ({ url, headers, text }) =>
          url === '/search' && headers.authorization === 'Bearer key' && JSON.parse(text).query === query,
        { results: [{ ...hit, content: 'Water', score: 1 }] },
      ],
    ])('gives the results of %s in one form', async (provider, isRight, answer) => {
      const { url } = await serve((request, response) => sendJson(response, answer, isRight(request) ? 200 : 400));
      const { output } = await run('web-search', { provider, baseUrl: url, apiKey: 'key', limit: 1 }, { query });
      expect(output.results).toEqual([{ ...hit, snippet: 'Water' }]);
    });

    it('says why SearXNG gave nothing', async () => {
      const answers = [[{}, 403], [{ results: [], unresponsive_engines: [['google', 'CAPTCHA']] }]];
      const { url } = await serve((_, response) => sendJson(response, ...answers.shift()));
      expect(await run('web-search', { baseUrl: url }, { query })).toMatchObject(
        failing('HTTP_ERROR', /search\.formats/),
      );
      expect(await run('web-search', { baseUrl: url }, { query })).toMatchObject(
        failing('SEARCH_FAILED', /google: CAPTCHA/),
      );
    });
  });
});
