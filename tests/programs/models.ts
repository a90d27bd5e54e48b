import { chunk, fakeCompletions } from '../support/fake-completions';
import { sendEvents } from '../support/loopback';

export const ADD_CALL = { name: 'add', arguments: '{"a":1,"b":2}' };

/**
 * A model that streams what `script(request, count)` lists: text, a promise to wait for, a tool call as
 * `{name, arguments}`, or null to hang up.
 */
export function streamingModel(script) {
  let count = 0;
  return fakeCompletions((request, response) => {
    void (async () => {
      for (const part of script(request, ++count)) {
        if (part === null) return response.socket.end();
        if (part instanceof Promise) await part;
        else if (typeof part === 'string') sendEvents(response, [chunk({ content: part })]);
        else
          sendEvents(response, [
            chunk({ tool_calls: [{ index: 0, id: `c${count}`, type: 'function', function: part }] }),
          ]);
      }
      sendEvents(response, [{ ...chunk({}, 'stop'), usage: { prompt_tokens: 10, completion_tokens: 5 } }]);
      response.end('data: [DONE]\n\n');
    })();
  });
}
