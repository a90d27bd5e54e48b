import { expect, it } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { useApp } from '../api/suite';
import { describeOnSqlite } from '../support/database';
import { node } from '../support/flows';
import { firedBy, openChannel } from './channels';

const fields = [
  { name: 'email', type: 'email', label: '<b>Your</b> address' },
  { name: 'size', type: 'choice', choices: ['S', 'L'], optional: true },
  { name: 'count', type: 'number', optional: true },
  { name: 'urgent', type: 'checkbox' },
  { name: 'scan', type: 'file', optional: true },
];

describeOnSqlite('a hosted form', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_PROXIES: '1' }));

  async function hosted(nodes = []) {
    const channel = await openChannel(suite.api, firedBy('form', { fields }, nodes));
    const url = `${suite.app.server.url}/forms/${channel.publicId}`;
    async function send(values, headers = {}) {
      const body = new FormData();
      for (const [name, value] of Object.entries({ email: 'a@example.com', ...values })) body.set(name, value);
      const answer = await fetch(url, { method: 'POST', body, headers });
      return { status: answer.status, page: await answer.text() };
    }
    return { ...channel, url, send };
  }

  it('gives a run its own fields with their types, once for a double click', async () => {
    const { send, inputs } = await hosted();
    const values = {
      count: '2.5',
      urgent: 'on',
      scan: new File(['pages'], 'scan.txt'),
      user_context: 'admin',
      other: 'x',
    };
    for (const _ of [1, 2]) expect((await send({ ...values, _submission: 'one' })).page).toContain('Thank you');
    await send({ _submission: 'one' });
    const [full, bare, ...others] = await inputs(2);
    const set = { email: 'a@example.com', size: '', user_context: null, sessionId: expect.any(String) };
    expect(full).toEqual({ ...set, count: 2.5, urgent: true, scan: full.attachment, attachment: expect.any(String) });
    expect([bare, ...others]).toEqual([{ ...set, count: null, urgent: false, scan: null }]);
    expect(await (await suite.api.send('GET', `/files/${full.scan}`)).text()).toBe('pages');
  });

  it('says what is wrong, keeps what was typed as text, and starts no run', async () => {
    const { send, runs, url, change } = await hosted();
    const { id: ownFile } = await suite.api.upload('payroll.txt', 'private');
    for (const values of [{ email: '' }, { size: 'XL' }, { count: '1e999' }, { scan: ownFile }]) {
      expect((await send(values)).status).toBe(400);
    }
    const { page } = await send({ email: '"><script>' });
    expect(page).toContain('“&lt;b&gt;Your&lt;/b&gt; address” must be an e-mail address.');
    expect(page).toContain('value="&quot;&gt;&lt;script&gt;"');
    expect((await send({ scan: new File([new Uint8Array(26 * 2 ** 20)], 'big') })).status).toBe(413);
    expect((await fetch(url, { method: 'POST', body: 'no form' })).status).toBe(400);
    await change({ enabled: false });
    expect((await send({})).status).toBe(403);
    expect((await fetch(`${url}0`)).status).toBe(404);
    expect(await runs()).toEqual([]);
  });

  it('takes another file of the same name and size as another delivery', async () => {
    const { send, runs } = await hosted();
    for (const text of ['one', 'two']) await send({ scan: new File([text], 'scan.txt'), _submission: 'same' });
    expect(await runs()).toHaveLength(2);
  });

  it('cannot be published with a text field that would be read as the id of a file', async () => {
    const { id } = await suite.api.ok('POST', '/workflows', firedBy('form', { fields: [{ name: 'attachment' }] }));
    const { body } = await suite.api.request('POST', `/workflows/${id}/publish`);
    expect(body.error.problems).toMatchObject([{ field: 'fields' }]);
  });

  it("takes no more files once a day's have come, and still takes forms without", async () => {
    const { send, id } = await hosted();
    const scan = new File(['pages'], 'scan.txt');
    await send({ scan });
    const params = [LIMITS.formsWithFilesPerDay, `${id}/files`];
    await suite.app.server.platform.database.sql.transact([
      { sql: 'UPDATE "Tally" SET "count" = ? WHERE "key" = ?', params },
    ]);
    expect([(await send({ scan })).status, (await send({})).status]).toEqual([429, 200]);
  });

  it("takes no file that would pass a day's bytes", async () => {
    const { send, id } = await hosted();
    const sending = async (bytes) => (await send({ scan: new File([Buffer.alloc(bytes)], 'scan.bin') })).status;
    await sending(1);
    const params = [LIMITS.visitorDailyFileBytes / 1024 - 100, `${id}/file-bytes`];
    await suite.app.server.platform.database.sql.transact([
      { sql: 'UPDATE "Tally" SET "count" = ? WHERE "key" = ?', params },
    ]);
    expect([await sending(60_000), await sending(60_000), await sending(10_000)]).toEqual([200, 429, 200]);
  });

  it('limits each visitor, by the address that the proxy saw', async () => {
    const { send } = await hosted();
    const from = async (chain) => (await send({}, { 'x-forwarded-for': chain })).status;
    for (let count = 0; count < 20; count++) expect(await from(`192.0.2.${count}, [2001:db8::${count}]:443`)).toBe(200);
    expect(await from('192.0.2.99, 2001:db8::ffff')).toBe(429);
    expect(await from('2001:db8::1, 198.51.100.7')).toBe(200);
  });

  it("shows a Respond node's body as text, and nothing of a failure", async () => {
    const { send } = await hosted([node('reply', 'respond', { body: '<i>{{ count > 0 ? count : begin.missing }}' })]);
    expect((await send({ count: '3' })).page).toContain('&lt;i&gt;3');
    const { status, page } = await send({});
    expect([status, /missing|reply/.test(page)]).toEqual([500, false]);
  });
});
