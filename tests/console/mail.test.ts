import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { refusal } from '../api/suite';
import { type App, startApp, until } from '../support/app';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { type Mailpit, startMailpit } from '../support/mailpit';
import { describeWithProgram } from '../support/programs';
import { PROOF, withOperator } from './operator';

describeWithProgram('mailpit', 'mail', (program) => {
  describeOnBothDatabases('the outbox', (fresh) => {
    let mailpit: Mailpit;
    let app: App;
    const sql = () => app.server.platform.database.sql;
    const rows = () => sql().query('SELECT * FROM "OutgoingMail"', []);
    const send = (mail) => app.server.services.mail.send({ subject: 'Hello', text: 'Hello', ...mail });

    beforeAll(async () => {
      const login = { user: 'mill', password: 'p@ss/word' };
      mailpit = await startMailpit(program, { login, flags: ['--smtp-allowed-recipients', '@example\\.com$'] });
      app = await startApp({ ...(await fresh()), ...mailpit.env });
    });
    afterAll(() => Promise.all([app.stop(), mailpit.stop()]));

    it('sends text as text, with a link to this installation, and keeps nothing', async () => {
      const link = { label: 'Open', path: '/reset#token=abc' };
      await send({ to: 'a@example.com', subject: 'Hi\r\nBcc: b@example.com', text: '<b>bold</b>', link });
      const mail = await mailpit.mailTo('a@example.com');
      expect(mail).toMatchObject({ from: 'millrace@example.com', links: [`${app.server.url}/reset#token=abc`] });
      expect(mail.subject).toMatch(/^Hi +Bcc: b@example.com$/);
      expect(mail.html).toContain('&lt;b&gt;bold&lt;/b&gt;');
      await until(async () => (await rows()).length === 0, 'the outbox to empty');
    });

    it('keeps mail sealed through an outage and a restart, and drops what has expired meanwhile', async () => {
      await mailpit.pause();
      for (const to of ['late@example.com', 'expired@example.com']) await send({ to, text: 'the-secret' });
      await until(async () => (await rows()).filter(({ error }) => error).length === 2, 'both attempts to fail');
      expect(JSON.stringify(await rows())).not.toContain('the-secret');
      const now = new Date();
      await sql().transact([
        { sql: 'UPDATE "OutgoingMail" SET "dueAt" = ?', params: [now] },
        { sql: `UPDATE "OutgoingMail" SET "expiresAt" = ? WHERE "recipient" LIKE 'expired%'`, params: [now] },
      ]);
      await app.stop();
      await mailpit.resume();
      await app.restart();
      expect((await mailpit.mailTo('late@example.com')).text).toContain('the-secret');
      await until(async () => (await rows()).length === 1, 'the sent mail to go');
      expect(await rows()).toMatchObject([{ recipient: 'expired@example.com', ciphertext: '', dueAt: null }]);
    });

    it('gives up at once on a recipient whom the server refuses', async () => {
      await send({ to: 'nobody@example.org' });
      const find = async () => (await rows()).find((row) => row.recipient === 'nobody@example.org' && row.error);
      expect(await until(find, 'the refusal')).toMatchObject({ attempts: 1, ciphertext: '', dueAt: null });
    });

    it('mails an alert to owners and admins, once however often it is raised', async () => {
      const { id } = await app.workspace('Acme');
      await app.server.platform.database.unscoped.write(async ({ user, membership }) => {
        for (const role of ['owner', 'admin', 'editor']) {
          await user.create({ data: { id: role, name: role, email: `${role}@example.com`, passwordHash: '' } });
          await membership.create({ data: { workspaceId: id, userId: role, role } });
        }
      });
      await mailpit.clear();
      const alert = { key: 'cap/80', title: 'Near the cap', body: '80% is spent.', link: '/usage' };
      const raised = await Promise.all([1, 2, 3].map(() => app.server.services.workspace(id).alerts.raise(alert)));
      expect(raised.filter(Boolean)).toHaveLength(1);
      await until(async () => (await rows()).every(({ dueAt }) => dueAt === null), 'the outbox to empty');
      const mails = await mailpit.messages();
      expect(mails.flatMap(({ to }) => to).sort()).toEqual(['admin@example.com', 'owner@example.com']);
      expect(mails[0]).toMatchObject({
        subject: 'Acme: Near the cap',
        links: [`${app.server.url}/usage?workspace=${id}`],
      });
    });
  });

  describeOnSqlite('the server that is set in the console', (fresh) => {
    it('is tested, keeps its password to itself, and takes the mail that waited for it to be mended', async () => {
      const { app, operator } = await withOperator(fresh);
      const mailpit = await startMailpit(program, { login: { user: 'mill', password: 'right-one' } });
      onTestFinished(mailpit.stop);
      const send = () => app.server.services.mail.send({ to: 'a@example.com', subject: 'Waited', text: '' });
      const server = { host: mailpit.host, port: mailpit.port, security: 'off', user: 'mill', from: 'm@example.com' };
      const put = (more) => operator.request('PUT', '/console/mail', { ...server, ...PROOF, ...more });
      const test = () => operator.request('POST', '/console/mail/test', { to: 'b@example.com' });
      expect(await send()).toBe(false);

      expect(await put({ current: undefined })).toMatchObject(refusal(400, 'WRONG_PASSWORD', { field: 'current' }));
      await put({ security: 'starttls', password: 'right-one' });
      expect(await test()).toMatchObject(refusal(422, 'MAIL_FAILED', { message: expect.stringContaining('STARTTLS') }));
      expect(await put({})).toMatchObject(refusal(400, 'INVALID_REQUEST', { field: 'password' }));
      await put({ password: 'wrong-one' });
      expect(await send()).toBe(true);
      await until(async () => (await operator.ok('GET', '/console/mail')).failures[0]?.retryAt, 'the failure');

      await put({ password: 'right-one' });
      await mailpit.mailTo('a@example.com');
      await put({ from: 'Other <o@example.com>' });
      expect((await test()).status).toBe(204);
      expect((await mailpit.mailTo('b@example.com')).from).toBe('o@example.com');
      expect(JSON.stringify(await operator.ok('GET', '/console/mail'))).not.toContain('right-one');
    });
  });
});
