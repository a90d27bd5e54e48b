import { expect, it, onTestFinished } from 'vitest';
import { useApp } from '../api/suite';
import { describeOnSqlite } from '../support/database';
import { startDovecot } from '../support/dovecot';
import { startMailpit } from '../support/mailpit';
import { describeWithProgram } from '../support/programs';
import { until } from '../support/until';
import { fakeOllama } from './fake-ollama';
import { fromTemplate, onLoopback, openApprovals } from './using';

const MAILS = {
  question: ['Delivery', 'Is delivery free?'],
  complaint: ['Torn sack', 'My sack arrived torn.'],
  junk: ['Win a prize', 'Click here.'],
};

function answer({ system, last }) {
  if (system.startsWith('Classify')) return Object.keys(MAILS).find((kind) => last.content.includes(MAILS[kind][0]));
  return `Thank you. ${last.content.split('\n')[1]}`;
}

describeWithProgram('dovecot', 'mailbox triage', (dovecot) => {
  describeWithProgram('mailpit', 'on real mail servers', (mailpit) => {
    describeOnSqlite('from the template', (fresh) => {
      const suite = useApp(onLoopback(fresh));

      it('classifies, searches, drafts, and replies in the thread with only what was approved', async () => {
        const { api } = suite;
        const [imap, smtp, model] = await Promise.all([
          startDovecot(dovecot),
          startMailpit(mailpit),
          fakeOllama(answer),
        ]);
        onTestFinished(() => Promise.all([imap.stop(), smtp.stop()]));
        const sending = { smtp: { host: smtp.host, port: smtp.port, tls: 'off' }, from: 'support@example.com' };
        await api.ok('PUT', '/credentials/MAIL', { ...imap.credential, ...sending });
        const job = await fromTemplate(api, 'mailbox-triage', model.config, { mailbox: 'MAIL' });
        const documents = [
          { source: 'Delivery', text: 'Delivery is free from ten sacks.' },
          { source: 'Damage', text: 'We replace a torn sack.' },
        ];
        await api.ok('POST', `/stores/${job.storeId}/sources`, { documents });
        const channel = await job.publish();

        for (const [kind, [subject, text]] of Object.entries(MAILS))
          imap.deliver(
            `From: ${kind}@example.com\r\nSubject: ${subject}\r\nMessage-ID: <${kind}@example.com>\r\n\r\n${text}`,
          );
        await api.ok('POST', `/channels/${channel.id}/look`);
        const statuses = async () =>
          (await job.runs())
            .map(({ status }) => status)
            .sort()
            .join(' ');
        await until(async () => (await statuses()) === 'succeeded waiting waiting', 'two drafts');
        expect(await smtp.messages()).toEqual([]);

        const open = await openApprovals(api);
        const [question, complaint] = ['question@', 'complaint@'].map((from) =>
          open.find(({ prompt }) => prompt.includes(from)),
        );
        expect(question.fields).toMatchObject([{ default: 'Thank you. Delivery is free from ten sacks.' }]);
        expect(complaint.fields).toMatchObject([{ default: 'Thank you. We replace a torn sack.' }]);
        await api.ok('POST', `/approvals/${complaint.id}/decision`, { decision: 'reject' });
        const reply = `${question.fields[0].default} It takes two days.`;
        await api.ok('POST', `/approvals/${question.id}/decision`, { decision: 'approve', values: { reply } });
        await until(async () => (await statuses()) === 'succeeded succeeded succeeded', 'the runs to end');

        const sent = await smtp.messages();
        expect(sent).toMatchObject([
          { to: ['question@example.com'], subject: 'Re: Delivery', text: expect.stringContaining(reply) },
        ]);
        expect(await (await fetch(`${smtp.api}/message/${sent[0].id}/headers`)).json()).toMatchObject({
          'In-Reply-To': ['<question@example.com>'],
          References: ['<question@example.com>'],
        });
      }, 60_000);
    });
  });
});
