import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { describeOnSqlite } from '../support/database';
import { startMailpit } from '../support/mailpit';
import { describeWithProgram } from '../support/programs';
import { failing, useConnectors } from './suite';

const login = { user: 'desk', password: 'desk-password' };

describeWithProgram('mailpit', 'Send e-mail', (program) =>
  describeOnSqlite('through a real server', (fresh) => {
    const { suite, run } = useConnectors(fresh);
    let mailpit;
    const save = (name, smtp = {}, more = {}) =>
      suite.api.ok('PUT', `/credentials/${name}`, {
        type: 'mail',
        from: 'Help desk <desk@example.com>',
        smtp: { host: '127.0.0.1', port: mailpit.port, tls: 'off', ...smtp },
        ...login,
        ...more,
      });
    const send = (config, input?, rest?) =>
      run('send-email', { credential: 'MAIL', text: 'Hello', ...config }, input, rest);
    const detail = async ({ id }, part = '') => (await fetch(`${mailpit.api}/message/${id}${part}`)).json();

    beforeAll(async () => {
      mailpit = await startMailpit(program, { login, flags: ['--smtp-allowed-recipients', '@example\\.com$'] });
      await save('MAIL');
    });
    afterAll(() => mailpit.stop());

    it('sends text, HTML and attachments, and keeps what users wrote as text', async () => {
      const file = await suite.api.upload('Résumé.txt', 'Attached');
      const config = {
        to: 'One <one@example.com>; two@example.com',
        subject: 'About {{ $json.topic }}',
        html: '<p title="{{ $json.name }}">{{ $json.name }}</p>',
        attachments: '{{ $json.files }}',
      };
      const { output } = await send(config, {
        topic: 'it\r\nBcc: other@example.com',
        name: '"><script>',
        files: [file],
      });
      expect(output).toMatchObject({ accepted: ['one@example.com', 'two@example.com'], rejected: [] });
      const mail = await mailpit.mailTo('one@example.com');
      expect(mail.html.trim()).toBe('<p title="&quot;&gt;&lt;script&gt;">&quot;&gt;&lt;script&gt;</p>');
      expect(await detail(mail)).toMatchObject({ Bcc: [], Attachments: [{ FileName: 'Résumé.txt', Size: 8 }] });
    });

    it('replies in the thread, to where the sender wants replies', async () => {
      const received = {
        messageId: '<b@x>',
        references: ['<a@x>'],
        subject: 'Order 7',
        from: 'from@example.com',
        replyTo: [{ name: 'A, B', address: 'reply@example.com' }],
      };
      const { output } = await send({ answers: '{{ begin }}' }, received);
      expect(await detail(await mailpit.mailTo('reply@example.com'), '/headers')).toMatchObject({
        Subject: ['Re: Order 7'],
        'In-Reply-To': ['<b@x>'],
        References: ['<a@x> <b@x>'],
        'Message-Id': [output.messageId],
      });
    });

    it('says whom the server refused, and what is no address', async () => {
      expect((await send({ to: ['three@example.com', 'x@example.org'] })).output.rejected).toEqual(['x@example.org']);
      expect(await send({ to: 'x@example.org' })).toMatchObject(failing('MAIL_REFUSED'));
      expect(await send({ to: 'the customer' })).toMatchObject(failing('INVALID_PARAMETER', /"the customer" is not/));
    });

    it('hides Bcc from the message, and writes a foreign domain as every server takes it', async () => {
      const { output } = await send({ to: 'open@example.com', bcc: 'hidden@example.com, zoe@münchen.example' });
      expect(output).toMatchObject({
        accepted: ['open@example.com', 'hidden@example.com'],
        rejected: ['zoe@xn--mnchen-3ya.example'],
      });
      // mailpit puts the envelope's other recipients before the headers that it got.
      const { id } = await mailpit.mailTo('open@example.com');
      const source = await (await fetch(`${mailpit.api}/message/${id}/raw`)).text();
      expect(source.slice(source.indexOf('\nReceived:'))).not.toContain('hidden');
    });

    it('sends nothing with a wrong password, or without the TLS that was asked for', async () => {
      await save('WRONG', {}, { password: 'not-the-password' });
      await save('STARTTLS', { tls: 'starttls' });
      for (const credential of ['WRONG', 'STARTTLS']) {
        expect(await send({ credential, to: 'never@example.com' })).toMatchObject(failing('MAIL_REFUSED'));
      }
    });

    it('does not send again when the server took the message and the answer was lost', async () => {
      const relay = createServer((client) => {
        const server = connect(mailpit.port, '127.0.0.1');
        client.pipe(server);
        server.on('data', (bytes) =>
          bytes.includes('queued') ? server.end() && client.destroy() : client.write(bytes),
        );
      }).listen(0, '127.0.0.1');
      onTestFinished(() => void relay.close());
      await once(relay, 'listening');
      await save('CUT', { port: relay.address().port });
      expect(await send({ credential: 'CUT', to: 'once@example.com' }, {}, { onError: { retries: 3 } })).toMatchObject(
        failing('OUTCOME_UNKNOWN'),
      );
      expect((await mailpit.messages()).filter(({ to }) => to.includes('once@example.com'))).toHaveLength(1);
    });
  }),
);
