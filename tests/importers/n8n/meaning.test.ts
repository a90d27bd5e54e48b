import { expect, it } from 'vitest';
import { describeOnSqlite } from '../../support/database';
import { fakeCompletions } from '../../support/fake-completions';
import { sendJson, serve } from '../../support/loopback';
import { answerOf, BODY, cases, replyTo } from './cases';
import { useImports } from './imports';

describeOnSqlite("an imported workflow gives n8n's answer", (fresh) => {
  const { bring } = useImports(fresh);

  it.each(cases('', '').map(([name], index) => [name, index] as const))('%s', async (_, index) => {
    const service = await serve((request, response) => {
      const [status, body] = answerOf(request);
      sendJson(response, body, status);
    });
    const model = await fakeCompletions(({ messages }) => ({ say: replyTo(messages) }));
    const [, document, answer] = cases(service.url, model.config.baseUrl)[index];
    const { report, post } = await bring(document, (type) => (type === 'ai-model' ? model.config : undefined));
    expect(report.unsupported).toEqual([]);
    expect(await post(BODY)).toEqual(answer);
  });
});
