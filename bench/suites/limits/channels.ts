import assert from 'node:assert/strict';
import { LIMITS } from '@/lib/limits';
import { client } from '@/tests/support/client';
import { node } from '@/tests/support/flows';
import { type Cases, clipped, heldBy, many, refused, repeat, text } from './case';
import { formOf, type Rig } from './rig';

async function hook(rig: Rig, nodes: Parameters<Rig['channel']>[2] = []) {
  const { id, publicId } = await rig.channel('webhook', { proof: 'none' }, nodes);
  return { id, send: (body: BodyInit = '') => rig.post(`/hooks/${publicId}`, body) };
}

const deliver = async (rig: Rig, body: BodyInit) => (await hook(rig)).send(body);

async function visitor(rig: Rig) {
  const config = { attachments: true, messagesPerMinute: LIMITS.chatMessages };
  const { id, publicId } = await rig.channel('web-chat', config, [node('a', 'message', { text: 'Hello' })]);
  const path = `/../../chat/${publicId}`;
  const { token } = await client(() => rig.product.origin).ok('POST', `${path}/sessions`);
  const { ok, send } = client(() => rig.product.origin, { authorization: `Bearer ${token}` });
  return {
    id,
    post: (to: string, body: unknown) => ok('POST', path + to, body),
    listen: () => send('GET', `${path}/events`),
  };
}

export const channels: Cases = {
  respondSeconds: clipped(
    async (seconds, rig) => {
      const { send } = await hook(rig, [node('a', 'wait', { seconds }), node('b', 'respond', { body: 'Done' })]);
      const began = performance.now();
      const { said } = await send();
      // The other cases may hold an answer up by a few seconds.
      return said === 'Done' ? seconds : Math.floor((performance.now() - began) / 10_000) * 10;
    },
    { under: 25, waits: true },
  ),
  deliveryBytes: refused(/limit of 4 MiB/, (size, rig) => deliver(rig, text(size))),
  deliveryWithFilesBytes: refused(/limit of 25 MiB/, (size, rig) =>
    deliver(rig, formOf([['a.bin', new Uint8Array(size)]])),
  ),
  deliveryFiles: refused(
    /at most 100 files/,
    (size, rig) => deliver(rig, formOf(many(size, (n) => [`${n}.txt`, 'x']))),
    { over: 10_000 },
  ),
  deliveryFields: refused(
    /at most 1000 fields/,
    (size, rig) => deliver(rig, new URLSearchParams(many(size, (n) => [`f${n}`, 'x']))),
    { over: 100_000 },
  ),
  mailBytes: { untried: 'It needs an IMAP server.' },
  mailTextSeconds: heldBy('tests/documents/pool.test.ts', 'a file that takes too long is given up'),
  formsPerVisitor: refused(/^AssertionError.*429/, async (size, rig) => {
    const { publicId } = await rig.channel('form', { fields: [{ name: 'a' }] });
    await repeat(size, (n) => rig.post(`/forms/${publicId}`, new URLSearchParams({ a: `${n}` })));
  }),
  visitorDailyFileBytes: heldBy('tests/channels/form.test.ts', "takes no file that would pass a day's bytes"),
  formsWithFilesPerDay: heldBy('tests/channels/form.test.ts', "takes no more files once a day's have come"),
  respondHeaderCharacters: refused(/RUN_FAILED/, async (size, rig) => {
    const { send } = await hook(rig, [node('a', 'respond', { body: '', headers: { 'x-long': text(size) } })]);
    assert.equal((await send()).headers.get('x-long'), text(size));
  }),
  missedTicks: { untried: 'It takes an outage of over 100 ticks. tests/channels/schedule.test.ts makes up for three.' },
  deliveriesPerMinute: refused(/TOO_MANY_REQUESTS/, async (size, rig) => {
    const { send } = await hook(rig);
    await repeat(size, () => send(), 20);
  }),
  deliveriesLogged: clipped(async (size, rig) => {
    const { id, send } = await hook(rig);
    await repeat(size, () => send());
    return (await rig.api.ok('GET', `/channels/${id}/deliveries`)).items.length;
  }),
  chatMessageCharacters: refused(
    /at most 8000 characters/,
    async (size, rig) => (await visitor(rig)).post('/messages', { key: 'a', text: '語'.repeat(size) }),
    { over: LIMITS.chatMessageCharacters * 2 },
  ),
  chatMessages: refused(
    /conversation is full/,
    async (size, rig) => {
      const { post } = await visitor(rig);
      await repeat(size, (n) => post('/messages', { key: `k${n}`, text: 'Hi' }));
    },
    { waits: true },
  ),
  chatFileBytes: refused(/at most 10 MiB/, async (size, rig) =>
    (await visitor(rig)).post('/files', formOf([['a.bin', new Uint8Array(size)]])),
  ),
  chatFilesPerDay: refused(/TOO_MANY_REQUESTS/, async (size, rig) => {
    const { id, post } = await visitor(rig);
    const send = () => post('/files', formOf([['a.txt', 'x']]));
    await send();
    rig.seed(`UPDATE "Tally" SET "count" = ? WHERE ? IS NOT NULL AND "key" = '${id}/files'`, size - 1);
    await send();
  }),
  chatTabs: refused(/TOO_MANY/, async (size, rig) => {
    const { listen } = await visitor(rig);
    const tabs: Response[] = [];
    await repeat(size, async () => {
      const tab = await listen();
      if (!tab.ok) assert.fail(await tab.text());
      tabs.push(tab);
    }).finally(() => Promise.all(tabs.map(({ body }) => body?.cancel())));
  }),
  channelUsdPerDay: heldBy('tests/channels/webhook.test.ts', 'has a daily cap, and tells the sender nothing'),
  channelTokensPerDay: heldBy('tests/chat/refusals.test.ts', 'has a daily cap from the start'),
};
