import type { Budget } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import { firstAnswer } from './chain';
import type { Endpoint, ModelConfig } from './endpoint';
import { explain, refuseBrokenReply } from './failure';
import { type Answer, noRoomToReply } from './metered';
import { callOptions, refusedOption } from './options';
import { withStandIns } from './pictures';
import { connect } from './providers';
import { readReply } from './reply';
import type { Caller, ChatRequest, ChatResult, Emit } from './types';
import { wholeReply } from './whole-reply';

function resultOf({ result, usage, squeezed }: Answer, model: string): ChatResult {
  const reply = readReply(result.content);
  const { unified } = result.finishReason;
  const isEmpty = reply.reply.trim() === '' && reply.toolCalls.length === 0;
  refuseBrokenReply(result.finishReason, isEmpty, model);
  if (unified === 'length' && isEmpty) {
    if (squeezed) throw noRoomToReply();
    const message = `Model "${model}" used all ${usage.outputTokens} tokens before it began its reply. Raise "Longest reply" on its AI Model node, or choose a model that thinks less.`;
    throw new MillraceError('EMPTY_REPLY', message);
  }
  // Ollama and some compatible servers say `stop` after a tool call too.
  const finishReason = unified === 'stop' && reply.toolCalls.length > 0 ? 'tool-calls' : unified;
  return { finishReason, usage, model, ...reply };
}

/** Asks one model. If it turns down an option that it can do without, it is asked again without it. */
async function ask(endpoint: Endpoint, request: ChatRequest, budget: Budget, caller: Caller, emit: Emit | undefined) {
  const { model, temperature } = endpoint;
  const connection = await connect(caller.outbound, endpoint);
  // A model may refuse one temperature and take another.
  const keys = {
    stream: 'stream',
    responseFormat: `format ${!!request.json?.schema}`,
    temperature: `at ${temperature}`,
  };
  const options = callOptions(endpoint, request);
  const refuses = new Set(connection.refuses);
  for (;;) {
    const stream = refuses.has(keys.stream) ? undefined : emit;
    if (refuses.has(keys.temperature)) options.temperature = undefined;
    if (refuses.has(keys.responseFormat)) options.responseFormat = undefined;

    const answer = await wholeReply({ endpoint, connection, options, stream }, budget, caller);
    if ('result' in answer) {
      // Only now is the option known to be the cause: an error about a tool called get_temperature names it too.
      for (const key of refuses) connection.refuses.add(key);
      const warning = answer.result.warnings.find((one) => one.type === 'unsupported' && one.feature === 'temperature');
      if (warning || options.temperature !== temperature) {
        caller.note({ temperature: `"${model}" does not take a temperature of ${temperature}, so it was not sent.` });
      }
      return resultOf(answer, model);
    }
    caller.signal.throwIfAborted();
    const refused = refusedOption(answer.error, { ...options, stream });
    if (!refused) return explain(answer.error, `Model "${model}"`, connection.access, (text) => caller.mask(text));
    refuses.add(keys[refused]);
  }
}

/** One turn of a conversation, within the budget, from the first model of the chain that answers. */
export function chat(config: ModelConfig, request: ChatRequest, budget: Budget, caller: Caller): Promise<ChatResult> {
  const light = withStandIns(request, caller.signal);
  return firstAnswer<ChatResult>(config, 'chat', caller, (endpoint, caller, emit) =>
    ask(endpoint, light, budget, caller, request.silent ? undefined : emit),
  );
}
