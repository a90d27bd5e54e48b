import type { IncomingMessage, ServerResponse } from 'node:http';
import type { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { chatEntry } from '@/lib/graph/callable';
import { fieldOf } from '@/lib/json';
import { newId } from '@/lib/platform/ids';
import type { Runtime } from '@/lib/runtime';
import { type Followed, followAnswer } from '@/lib/runtime/answer';
import { shuttingDown } from '@/lib/runtime/executions';
import { insertIdempotencyKey } from '@/lib/runtime/journal';
import { hasEnded, type RunView } from '@/lib/services/runs/schema';
import { sendJson } from '../answer';
import type { Caller } from '../caller';
import { failureOf } from '../run-failure';
import { callersOf } from './callers';
import { Chunks } from './chunks';
import { openAiError } from './errors';
import { attachmentOf } from './picture';
import { countsTries, digestOf, isOfEarlierTry, newKey, retryInDoubt, timeoutOf, triesBefore } from './retries';
import type { Completion, CompletionRequest, completionHeaders } from './schema';

interface Call extends Pick<Caller, 'workspace' | 'keyId' | 'failureRun'> {
  runtime: Runtime;
  body: CompletionRequest;
  headers: z.output<typeof completionHeaders>;
  incoming: IncomingMessage;
  outgoing: ServerResponse;
}

async function runFor(call: Call): Promise<RunView> {
  const { workspace, keyId, failureRun, runtime, body, headers, incoming, outgoing } = call;
  const version = await workspace.offerings.find(body.model);
  const session = headers['x-session-id'] ?? body.metadata?.session_id;
  const { workflowId, graph } = version;
  const idempotencyKey = headers['idempotency-key'];
  const digest = !idempotencyKey && countsTries(incoming.headers) ? digestOf([keyId, session, body]) : undefined;
  const callers = callersOf(runtime);
  // A stream's time limit is only for its first bytes.
  const attend = (id: string) => callers.attend(id, outgoing, body.stream ? 0 : timeoutOf(incoming.headers));
  if (digest && triesBefore(incoming.headers) > 0) {
    const alike = (await workspace.runs.under(workflowId, digest)).filter((run) =>
      isOfEarlierTry(run, incoming.headers),
    );
    const own = alike.find((run) => callers.isUnanswered(run));
    if (own) {
      attend(own.id);
      return workspace.runs.get(own.id);
    }
    // Either that run's answer was lost on its way, or this request's first try was. Nothing here tells which.
    if (alike[0] && (session || (await workspace.tools.canWrite(graph.reach)))) {
      outgoing.setHeader('x-should-retry', 'false');
      throw retryInDoubt(alike[0].id);
    }
  }
  const messages = body.messages.map(({ role, content }) => ({
    role,
    content: content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n'),
  }));
  const last = messages.findLastIndex(({ role }) => role === 'user');
  const attachment = await attachmentOf(body.messages[last]?.content ?? [], graph, workspace);
  const input = { message: messages[last]?.content, messages, sessionId: session ?? newId('ses'), attachment };
  const entry = chatEntry(graph)?.node.id;
  function alongside(id: string) {
    if (!digest) return [];
    // Before the key is stored, so that no retry finds the run without its caller.
    attend(id);
    return [insertIdempotencyKey({ id, workspaceId: workspace.id, workflowId }, newKey(digest))];
  }
  return runtime.start(
    workspace,
    { version, trigger: 'openai', source: keyId, entry, input, stream: body.stream === true, failureRun },
    { idempotencyKey, alongside, awaited: true },
  );
}

function faultOf({ run, garbled }: Followed): MillraceError | undefined {
  if (!hasEnded(run.status)) return shuttingDown();
  if (!garbled) return failureOf(run);
  const message = `The reply broke off, and its replacement differs. Run ${run.id} has the whole answer.`;
  return new MillraceError('RUN_FAILED', message, { details: { runId: run.id } });
}

/** Holds the answer for as long as the caller stays, through any wait for a person. */
export async function complete(call: Call): Promise<void> {
  const { workspace, runtime, body, outgoing } = call;
  const left = new AbortController();
  outgoing.on('close', () => outgoing.writableEnded || left.abort());
  const { id, createdAt } = await runFor(call);
  outgoing.setHeader('x-request-id', id);

  const head = { id: `chatcmpl-${id}`, created: Math.floor(Date.parse(createdAt) / 1000), model: body.model };
  const chunks = body.stream ? new Chunks(outgoing, head, body.stream_options?.include_usage === true) : undefined;
  const following = { text: chunks?.text, signal: left.signal };
  const followed = await followAnswer(runtime, workspace, id, following).finally(() => chunks?.stop());
  if (left.signal.aborted) return;

  const fault = faultOf(followed);
  if (fault) {
    if (!outgoing.headersSent) throw fault;
    return chunks?.fail(openAiError({ code: fault.code, message: fault.message, ...fault.details }, 500));
  }
  const { run, answer = '', inputTokens = 0 } = followed;
  const { totalTokens } = run.usage;
  const usage = { prompt_tokens: inputTokens, completion_tokens: totalTokens - inputTokens, total_tokens: totalTokens };
  const finish_reason = fieldOf(run.output, 'finishReason') === 'length' ? 'length' : 'stop';
  if (chunks) return chunks.finish(finish_reason, usage);
  const message = { role: 'assistant', content: answer, refusal: null } as const;
  const choices: Completion['choices'] = [{ index: 0, message, logprobs: null, finish_reason }];
  sendJson(outgoing, 200, { ...head, object: 'chat.completion', choices, usage } satisfies Completion);
}
