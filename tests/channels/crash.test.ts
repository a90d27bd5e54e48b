import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { describeOnSqlite } from '../support/database';
import { startDovecot } from '../support/dovecot';
import { describeWithProgram } from '../support/programs';
import { createWorkspace, ServerProcess } from '../support/server-process';
import { until } from '../support/until';
import { firedBy, openChannel } from './channels';

describeWithProgram('dovecot', 'triggers in the bundled server', (program) => {
  describeOnSqlite('after kill -9', (fresh) => {
    it('have one run for each mail and each tick', async () => {
      const env = { ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1', MILLRACE_LOG_LEVEL: 'info' };
      const server = new ServerProcess(env, join(env.MILLRACE_DATA_DIR, '../server.log'));
      const [api, imap] = await Promise.all([createWorkspace(env, () => server.url), startDovecot(program)]);
      onTestFinished(() => Promise.all([server.stop(), imap.stop()]));
      await server.start();
      await api.ok('PUT', '/credentials/MAIL', imap.credential);
      const mail = await openChannel(api, firedBy('inbound-mail', { credential: 'MAIL' }));
      const timing = { by: 'interval', every: 1, unit: 'seconds', overlap: 'allow', missed: 'all' };
      const schedule = await openChannel(api, firedBy('schedule', timing));
      await schedule.inputs(1);

      const sent = Array.from({ length: 50 }, (_, index) => `Mail ${index}`);
      for (const subject of sent)
        imap.deliver(`Subject: ${subject}\r\nContent-Type: text/html\r\n\r\n<p>${subject}</p>`);
      await api.ok('POST', `/channels/${mail.id}/look`);
      await until(async () => (await mail.runs()).length > 0, 'the first mail');
      await server.stop('SIGKILL');
      await server.start();
      await api.ok('POST', `/channels/${mail.id}/look`);

      expect((await mail.inputs(50)).map(({ text }) => text)).toEqual(sent);
      const ticks = await schedule.inputs((await schedule.runs()).length + 1);
      const times = ticks.map(({ scheduledAt }) => Date.parse(scheduledAt));
      expect(times).toEqual(times.map((_, index) => times[0] + index * 1000));
    }, 90_000);
  });
});
