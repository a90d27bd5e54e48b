import type { LanguageModelV4FinishReason } from '@ai-sdk/provider';
import { MillraceError, UnansweredError } from '@/lib/errors';
import { fieldOf, parseJson } from '@/lib/json';
import { excerpt, isTransientStatus, retryAfterMs } from '@/lib/platform/outbound';
import type { Access } from './endpoint';
import { cutShort } from './stream';

/** An error status from a provider. The message is the whole body, and may hold a secret. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    body: string,
    readonly headers?: Record<string, string>,
  ) {
    super(body);
  }
}

/** One model's failure to answer, as the user and the fallback chain see it. */
export class ModelFailure extends MillraceError {
  /** Of the provider's refusal, if it was one. */
  status: number | undefined;

  constructor(
    readonly fallsBack: boolean,
    ...rest: ConstructorParameters<typeof MillraceError>
  ) {
    super(...rest);
  }
}

/** The SDKs wrap whatever their `fetch` throws. */
export function unwrap(error: unknown): unknown {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause instanceof Refusal || cause instanceof MillraceError) return cause;
  }
  return error;
}

const AFTER_SENDING = new Set(['RESPONSE_TOO_LARGE', 'INVALID_RESPONSE']);
const BEFORE_SENDING = /^AI_(UnsupportedFunctionality|InvalidPrompt|InvalidArgument)Error$/;

/** Whether the provider certainly did nothing that it bills. */
export function costNothing(error: unknown): boolean {
  if (error instanceof MillraceError) return !(error instanceof UnansweredError) && !AFTER_SENDING.has(error.code);
  return error instanceof Refusal || (error instanceof Error && BEFORE_SENDING.test(error.name));
}

function messageOf(error: unknown): string {
  return String(fieldOf(error, 'message') ?? (error instanceof Error ? error.message : JSON.stringify(error)));
}

/** An error that follows a 200 is judged by the status that it stands for. */
function asRefusal(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  const status = Number(fieldOf(error, 'statusCode') ?? fieldOf(error, 'code'));
  // OpenRouter puts the error in a 200's body, which the SDK takes for a malformed answer.
  const inBody = status === 200 && fieldOf(parseJson(String(fieldOf(error, 'responseBody'))), 'error');
  if (inBody) return asRefusal(inBody);
  const headers = fieldOf(error, 'isRetryable') === false ? { 'x-should-retry': 'false' } : undefined;
  const body = JSON.stringify({ error: { message: messageOf(error), code: fieldOf(error, 'code') } });
  if (status >= 400 && status < 600) return new Refusal(status, body, headers);
  return error instanceof Error ? undefined : new Refusal(500, body);
}

/** As OpenAI, Anthropic, vLLM, llama.cpp and Gemini put it. */
const OVERFLOW =
  /context_length_exceeded|exceeds the (context window|available context size|maximum number of tokens)|prompt is too long|maximum context length/i;
export const TOO_LONG =
  'The prompt is longer than this model can read. Send less, or choose a model with a longer context.';

function advice(status: number): string {
  if (status === 401 || status === 403) return ' Check the API key.';
  return status === 404 ? " Check the model's name and the Base URL." : '';
}

/** `subject` names the model, or the provider. `mask` hides the workspace's secrets. */
export function explain(error: unknown, subject: string, access: Access, mask: (text: string) => string): ModelFailure {
  // The caller may not know this key: an expression may have given it, or the operator.
  const show = (text: string) => excerpt(mask(access.apiKey ? text.replaceAll(access.apiKey, '[secret]') : text));
  if (error instanceof MillraceError) {
    const { code, message, transient } = error;
    return new ModelFailure(code === 'TIMEOUT', code, `${subject}: ${message}`, { transient });
  }
  const { host } = new URL(access.baseUrl);
  const refusal = asRefusal(error);
  if (!refusal) {
    if (/without a finish reason/.test(messageOf(error))) return explain(cutShort(), subject, access, mask);
    const message = `${subject}: the exchange with ${host} did not follow the ${access.provider} protocol. Check the provider and the Base URL. (${show(messageOf(error))})`;
    return new ModelFailure(false, 'MODEL_ERROR', message);
  }
  const { status, message: body, headers } = refusal;
  // Gemini wraps its error in a list.
  const detail = fieldOf([parseJson(body)].flat()[0], 'error');
  const said = show(typeof detail === 'string' ? detail : String(fieldOf(detail, 'message') ?? body));
  if (status !== 429 && OVERFLOW.test(body)) {
    return new ModelFailure(false, 'PROMPT_TOO_LONG', `${subject}: ${TOO_LONG} (${said})`);
  }
  const busy = isTransientStatus(status);
  const failure = new ModelFailure(
    busy,
    'MODEL_ERROR',
    `${subject}: ${host} answered ${status}.${advice(status)} ${said}`.trim(),
    {
      transient: busy && headers?.['x-should-retry'] !== 'false' && !body.includes('insufficient_quota'),
      retryAfterMs: retryAfterMs(headers),
    },
  );
  return Object.assign(failure, { status });
}

/** How OpenRouter, Mistral, vLLM and DeepSeek say, in an answer of 200, that the reply is not whole. */
const BROKEN_OFF = new Set<unknown>(['error', 'abort', 'aborted', 'insufficient_system_resource']);

/** Fails for a reply that its provider gave up on, or withheld altogether. */
export function refuseBrokenReply(
  { unified, raw }: LanguageModelV4FinishReason,
  isEmpty: boolean,
  model: string,
): void {
  if (unified === 'error' || BROKEN_OFF.has(raw)) {
    const message = `Model "${model}": its provider broke off the reply (${raw}). Allow retries, or run it again.`;
    throw new MillraceError('MODEL_ERROR', message, { transient: true });
  }
  if (unified === 'content-filter' && isEmpty) {
    const message = `Model "${model}" gave no reply: its provider refused the content. Reword the prompt, or choose another model.`;
    throw new MillraceError('EMPTY_REPLY', message);
  }
}

/** The error of a chain in which every model failed. A retry starts at its head, so it waits for the longest delay. */
export function allFailed(failures: ModelFailure[]): MillraceError {
  const [first, second] = failures;
  if (first && !second) return first;
  const delays = failures.flatMap((failure) => failure.retryAfterMs ?? []);
  return new MillraceError('MODEL_ERROR', `No model answered. ${failures.map(({ message }) => message).join(' ')}`, {
    transient: failures.some(({ transient }) => transient),
    retryAfterMs: delays.length > 0 ? Math.max(...delays) : undefined,
  });
}
