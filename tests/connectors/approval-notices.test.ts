import { afterAll, beforeAll, expect, it } from 'vitest';
import { refusal } from '../api/suite';
import { add, agent, callsOnce } from '../support/agent';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { fakeSlack } from '../support/fake-slack';
import { ask, line, withModel } from '../support/flows';
import { startMailpit } from '../support/mailpit';
import { addMember } from '../support/people';
import { describeWithProgram } from '../support/programs';
import { useConnectors } from './suite';

const tokenIn = (text: string) => /\/decide#([\w.-]+)/.exec(text)?.[1];

describeWithProgram('mailpit', 'approvals that reach people', (program) => {
  let mailpit;
  beforeAll(async () => {
    mailpit = await startMailpit(program);
  });
  afterAll(() => mailpit.stop());

  describeOnBothDatabases('by assignment, mail and Slack', (fresh) => {
    const { suite } = useConnectors(fresh, () => mailpit.env);
    const byLink = (path, body) => suite.app.as().request('POST', `/approval-links/${path}`, body);
    const asking = async (config) => suite.api.runOnce(line([ask('review', { prompt: 'Refund <!here>?', ...config })]));
    const statusOf = async ({ id }) => (await suite.api.ok('GET', `/runs/${id}`)).status;
    const alertWith = (words) =>
      until(
        async () => JSON.stringify(await suite.api.ok('GET', '/alerts')).includes(words),
        `an alert with "${words}"`,
      );

    it('lets only the assigned, and those who manage, decide', async () => {
      const [named, approver, editor, admin] = await Promise.all(
        ['editor', 'approver', 'editor', 'admin'].map((role) => addMember(suite.api, role)),
      );
      const statuses = [];
      for (const member of [named, approver, editor, admin]) {
        const [{ id }] = await suite.api.approvals(await asking({ assignTo: [named.email.toUpperCase(), 'Approver'] }));
        statuses.push((await member.request('POST', `/approvals/${id}/decision`, { decision: 'approve' })).status);
      }
      expect(statuses).toEqual([200, 200, 403, 200]);
    });

    it('takes an address that was only typed at sign-up for nobody, until an admin confirms it', async () => {
      const member = await addMember(suite.api, 'approver', { emailVerified: false });
      const [{ id }] = await suite.api.approvals(await asking({ assignTo: [member.email] }));
      const decide = () => member.request('POST', `/approvals/${id}/decision`, { decision: 'approve' });
      expect((await decide()).body.error.message).toContain('not yet confirmed');
      const confirming = ['POST', `/members/${member.id}/confirm-email`] as const;
      expect((await member.request(...confirming)).status).toBe(403);
      await suite.api.ok(...confirming);
      expect((await member.ok('GET', '/me')).emailConfirmed).toBe(true);
      expect((await decide()).status).toBe(200);
    });

    it('decides nothing when the link is opened, and shows the first decision to a second submit', async () => {
      const member = await addMember(suite.api, 'editor', { emailVerified: false });
      const run = await asking({ assignTo: [member.email] });
      const token = tokenIn((await mailpit.mailTo(member.email)).text);
      expect((await byLink('question', { token })).body).toMatchObject({ status: 'open', prompt: 'Refund <!here>?' });
      expect(await statusOf(run)).toBe('waiting');
      const first = { status: 200, body: { status: 'approved', decidedBy: member.email } };
      expect(await byLink('decision', { token, decision: 'approve' })).toMatchObject(first);
      expect(await byLink('decision', { token, decision: 'reject' })).toMatchObject(first);
      expect((await suite.api.ok('GET', `/runs/${run.id}?wait=10`)).status).toBe('succeeded');
      expect((await suite.api.ok('GET', '/audit')).items[0]).toMatchObject({
        actor: member.email,
        details: { decision: 'approve' },
      });
    });

    it("refuses a link that was changed, or whose member has gone, on an agent's tool call too", async () => {
      const [member, model] = [await addMember(suite.api, 'editor'), await callsOnce(['add', { a: 1, b: 2 }])];
      const config = {
        tools: [{ ...add, fixed: { password: 'typed-in', unit: 'kg' } }],
        approval: 'all',
        assignTo: [member.email],
      };
      const run = await suite.api.runOnce(withModel(agent(config), model.config));
      const token = tokenIn((await mailpit.mailTo(member.email)).text);
      expect((await byLink('question', { token })).body.tool.fixed).toEqual({ password: '[secret]', unit: 'kg' });
      const notFound = refusal(404, 'NOT_FOUND');
      expect(await byLink('decision', { token: token.replace(member.id, 'slack'), decision: 'approve' })).toMatchObject(
        notFound,
      );
      await suite.api.ok('DELETE', `/members/${member.id}`);
      expect(await byLink('decision', { token, decision: 'approve' })).toMatchObject(notFound);
      expect(await statusOf(run)).toBe('waiting');
    });

    it('announces in Slack, with a link that decides only what is not assigned', async () => {
      const slack = await fakeSlack();
      await suite.api.ok('PUT', '/credentials/SLACK', slack.credential);
      const place = { slackCredential: 'SLACK', slackChannel: '#support', slackAddress: slack.url };
      await asking(place);
      await asking({ ...place, assignTo: ['nobody@example.com'] });
      await asking({ ...place, slackChannel: '#gone' });
      await alertWith('channel_not_found');
      await alertWith('no member who can approve');
      const [open, assigned] = slack.messages.map(({ text }) => text);
      expect(open).toContain('Refund &lt;!here&gt;?');
      expect(tokenIn(assigned)).toBeUndefined();
      expect((await byLink('decision', { token: tokenIn(open), decision: 'reject' })).body).toMatchObject({
        status: 'rejected',
        decidedBy: 'a link in Slack',
      });
      expect(slack.messages).toHaveLength(2);
    });
  });
});
