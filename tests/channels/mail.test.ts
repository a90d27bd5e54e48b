import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import Composer from 'nodemailer/lib/mail-composer';
import { expect, it, onTestFinished } from 'vitest';
import { markRestored } from '@/lib/operations/restored-runs';
import { useApp } from '../api/suite';
import { describeOnBothDatabases } from '../support/database';
import { startDovecot } from '../support/dovecot';
import { post } from '../support/flows';
import { sendJson, serve } from '../support/loopback';
import { describeWithProgram } from '../support/programs';
import { until } from '../support/until';
import { firedBy, openChannel } from './channels';

const compose = (subject, more = {}) =>
  new Composer({ from: 'Zoë <zoe@example.com>', to: 'support@example.com', subject, text: 'Hello', ...more })
    .compile()
    .build();

/** Passes connections on to a port, and cuts each in the middle of the answer that holds this text. */
async function cutting(port, text) {
  const relay = createServer((client) => {
    const server = connect(port, '127.0.0.1');
    for (const socket of [client, server])
      socket.on('error', () => {}).on('close', () => [client, server].map((end) => end.destroy()));
    client.pipe(server);
    server.on('data', (data) =>
      data.includes(text) ? client.end(data.subarray(0, data.indexOf(text))) : client.write(data),
    );
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void relay.close());
  return { host: '127.0.0.1', port: relay.address().port, tls: 'off' };
}

describeWithProgram('dovecot', 'Inbound Mail', (program) => {
  describeOnBothDatabases('from a real IMAP server', (fresh) => {
    const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

    async function mailbox(name, config = {}, nodes = []) {
      const server = await startDovecot(program);
      onTestFinished(server.stop);
      server.deliver(await compose('From before'), new Date(Date.now() - 60_000));
      await suite.api.ok('PUT', `/credentials/${name}`, server.credential);
      const file = firedBy('inbound-mail', { credential: name, everySeconds: 3600, ...config }, nodes, { name });
      const channel = await openChannel(suite.api, file);
      const { sql } = suite.app.server.platform.database;
      onTestFinished(() => channel.change({ enabled: false }));

      /** Resolves when a look that began after the call is over. */
      async function look(asked = true) {
        if (asked) await suite.api.ok('POST', `/channels/${channel.id}/look`);
        const isOver = async () => {
          const [{ dueAt, failure }] = await sql.query('SELECT "dueAt", "failure" FROM "Channel" WHERE "id" = ?', [
            channel.id,
          ]);
          return (
            dueAt > Date.now() + 600_000 || (failure !== null && dueAt > Date.now() && dueAt <= Date.now() + 60_000)
          );
        };
        await until(isOver, 'the look to end');
      }
      await look(false);
      return {
        ...channel,
        server,
        look,
        subjects: async (count) => (await channel.inputs(count)).map(({ subject }) => subject),
      };
    }

    it('gives 50 runs for 50 mails that arrive during an outage, across a connection that dies, and none again when the UIDs are renumbered', async () => {
      const { server, look, view, alerts, subjects, log } = await mailbox('Outage');
      expect(await view()).toMatchObject({ health: 'healthy' });
      await server.pause();
      const sent = Array.from({ length: 50 }, (_, index) => `Mail ${index}`);
      for (const subject of sent) server.deliver(await compose(subject));
      await look();
      expect(await view()).toMatchObject({ health: 'failing', trouble: expect.stringContaining('Could not connect') });
      expect(await alerts()).toMatchObject([{ title: expect.stringContaining('is failing') }]);

      await server.resume();
      const imap = await cutting(server.credential.imap.port, 'Mail 20');
      await suite.api.ok('PUT', '/credentials/Outage', { ...server.credential, imap });
      await look();
      expect(await subjects(20)).toEqual(sent.slice(0, 20));
      expect(await view()).toMatchObject({ health: 'failing' });

      await suite.api.ok('PUT', '/credentials/Outage', server.credential);
      await look();
      expect(await subjects(50)).toEqual(sent);
      expect(await view()).toMatchObject({ health: 'healthy' });

      await server.pause();
      server.loseIndex();
      server.deliver(await compose('After the rebuild'));
      await server.resume();
      await look();
      expect(await subjects(51)).toEqual([...sent, 'After the rebuild']);
      expect((await log()).filter(({ outcome }) => outcome === 'repeated')).toHaveLength(50);
      expect(server.seen()).toBe(0);
    }, 60_000);

    it('reads the mail since a backup after a restore, and asks before it writes for that mail alone', async () => {
      let writes = 0;
      const desk = await serve((_, response) => sendJson(response, { writes: ++writes }));
      const { server, look, runs } = await mailbox('Restored', {}, [post('tell', desk)]);
      server.deliver(await compose('Since the backup'));
      await suite.app.server.platform.database.sql.transact(markRestored());
      await look();
      server.deliver(await compose('Since the restore'));
      await look();
      const settled = await Promise.all((await runs()).map((run) => suite.api.settled(run)));
      expect(settled.map(({ status }) => status)).toEqual(['waiting', 'succeeded']);
      expect(writes).toBe(1);
    }, 60_000);

    it('gives what a reply needs and the attachments, and goes on past a mail that it cannot take', async () => {
      const { server, look, inputs, log, alerts, view } = await mailbox('Threads', { markRead: true });
      const attachment = { filename: 'é.txt', content: 'pages' };
      server.deliver(await compose('Too many', { attachments: Array(101).fill(attachment) }));
      server.deliver(await compose('Away', { headers: { 'auto-submitted': 'auto-replied' } }));
      server.deliver(await compose('Order', { messageId: '<first@example.com>' }));
      const thread = {
        references: '<first@example.com>',
        messageId: '<second@example.com>',
      };
      server.deliver(
        await compose('Re: Zamówienie', {
          ...thread,
          attachments: [attachment],
          text: undefined,
          html: '<style>p {}</style>Hi <b>you</b>',
        }),
      );
      server.deliver(await compose('Re: Order', { references: thread.references, replyTo: 'other@example.com' }));
      await look();

      const [first, second, diverted, ...others] = await inputs(3);
      expect(others).toEqual([]);
      expect(diverted.replyTo).toBe('other@example.com');
      expect(diverted.sessionId).not.toBe(first.sessionId);
      expect(first).toMatchObject({
        from: 'zoe@example.com',
        fromName: 'Zoë',
        replyTo: 'zoe@example.com',
        references: [],
      });
      expect(second).toMatchObject({
        ...{
          ...thread,
          references: [thread.references],
          subject: 'Re: Zamówienie',
          text: expect.stringMatching(/^Hi \W*you\W*$/),
        },
        ...{ sessionId: first.sessionId, attachments: [{ name: 'é.txt' }] },
      });
      expect(await (await suite.api.send('GET', `/files/${second.attachment.id}`)).text()).toBe('pages');
      expect((await log()).map(({ outcome }) => outcome)).toEqual([
        'accepted',
        'accepted',
        'accepted',
        'skipped',
        'refused',
      ]);
      expect(await alerts()).toMatchObject([{ body: expect.stringContaining('more than 100 attachments') }]);
      expect(server.seen()).toBe(3);

      await suite.api.ok('PUT', '/credentials/Threads', { ...server.credential, password: 'a wrong password' });
      await look();
      expect((await view()).trouble).toContain(
        '127.0.0.1 refused the user name or the password. Check the credential.',
      );
    }, 60_000);
  });
});
