import { member, Untranslatable } from '../../translation';
import { braced, type Shape, sourceOf } from '../shape';
import type { Step, Translator } from '../step';
import { fixed, lacks, optionsOf, rowsAt } from '../values';

function bodyOf(step: Step, kind: string, item: Shape): unknown {
  const { responseBody } = step.parameters;
  if (kind === 'json') return step.read.json(responseBody ?? '{"myField": "value"}');
  if (kind === 'text') return step.read.text(responseBody);
  if (kind === 'noData' || kind === 'redirect') return '';
  if (kind === 'firstIncomingItem' || kind === 'allIncomingItems') return braced(sourceOf(item));
  throw lacks(`responding with "${kind}"`);
}

/** It hands on what came in, and answers for the first item. */
export const respond: Translator = (step) => {
  const { respondWith, redirectURL, options } = step.parameters;
  const { responseCode, responseHeaders } = optionsOf(options, 'responseCode', 'responseHeaders', 'enableStreaming');
  const kind = fixed(respondWith, 'firstIncomingItem');
  const { streams } = step.job;
  const input = step.at;
  if (streams.gather(input).scope) throw new Untranslatable('n8n runs it several times, and a request has one answer.');
  if (step.node.outgoing.some(({ output }) => output > 0)) throw lacks('the outlet that gives the response');
  if (step.job.source.nodes.some(({ kind, disabled }) => kind === 'lc.chatTrigger' && !disabled))
    step.remark('It answers no chat here. Put a Message in its place for that.');
  const body = bodyOf(step, kind, step.each());
  const headers = Object.fromEntries([
    ...rowsAt(responseHeaders, 'entries').map(({ name, value }) => [fixed(name, ''), step.read.text(value)]),
    ...(kind === 'redirect' ? [['Location', step.read.text(redirectURL)]] : []),
  ]);
  const [fault] = step.job.made.surroundings.catalogue.get('respond')?.check?.({ headers }) ?? [];
  if (fault) throw new Untranslatable(fault.message);
  if (kind === 'text' && !Object.keys(headers).some((name) => name.toLowerCase() === 'content-type'))
    step.remark('It is sent as plain text, where n8n sent a text as HTML.');
  const status = fixed(responseCode, kind === 'redirect' ? 307 : 200);
  if (!step.at.scope) {
    step.add('respond', { body: kind === 'allIncomingItems' ? [body] : body, status, headers });
    return [step.at];
  }
  [step.at] = step.one(step.add('set', { values: { body, headers } }, 'answer')) as [typeof input];
  step.at = streams.ifAny(streams.gather(step.at));
  const answers = (step.at.items as { list: string }).list;
  step.add('respond', {
    body: braced(kind === 'allIncomingItems' ? `${answers}.map(row => row.body)` : `${answers}[0].body`),
    status,
    headers: Object.fromEntries(
      Object.keys(headers).map((name) => [name, braced(`${answers}[0].headers${member(name)}`)]),
    ),
  });
  return [input];
};
