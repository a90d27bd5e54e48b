import { expect, it } from 'vitest';
import { describeOnSqlite } from '../support/database';
import { line, set } from '../support/flows';
import { refusal, useApp } from './suite';

describeOnSqlite('a reference to a variable or a credential', (fresh) => {
  const suite = useApp(fresh);

  it.each([
    ['${variables.TONE}', 'Write a variable as ${variable.TONE}'],
    ['${Varaible.TONE} and {{ 1 }}', 'Write a variable as ${variable.TONE}'],
    ['{{ 1 }} and ${ variable.TONE }', 'Write a variable as ${variable.TONE}'],
    ['${variable.MY-TONE}', 'Write a variable as ${variable.MY_TONE}'],
    ['Bearer ${secrets.KEY}', 'Write a credential as ${credential.KEY}'],
    ['${variable.ABSENT}', 'There is no variable ABSENT'],
  ])('stops the workflow from being published when it is written %s', async (text, message) => {
    const { id } = await suite.api.ok('POST', '/workflows', line([set('it', { text })]));
    expect(await suite.api.request('POST', `/workflows/${id}/publish`)).toMatchObject(
      refusal(422, 'CHECKS_FAILED', { problems: [{ node: 'it', message: expect.stringContaining(message) }] }),
    );
  });

  it('is not seen in other text with a dollar sign', async () => {
    const values = { text: '${HOME} ${env.HOME} ${user.name} ${value.x}' };
    expect((await suite.api.runOnce(line([set('it', values)]))).output).toEqual(values);
  });
});
