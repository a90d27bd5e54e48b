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
  const body = JSON.stringify({ error: { message: messageOf(error), code: fieldOf(error, 'code') } });
  if (status >= 400 && status < 600) return new Refusal(status, body);
  return error instanceof Error ? undefined : new Refusal(500, body);
}

/** As OpenAI, Anthropic and the servers that follow OpenAI put it. */
const OVERFLOW = /context_length_exceeded|exceeds the context window|prompt is too long|maximum context length/i;
export const TOO_LONG =
  'The prompt is longer than this model can read. Send less, or choose a model with a longer context.';

function advice(status: number): string {
  if (status === 401 || status === 403) return ' Check the API key.';
  return status === 404 ? " Check the model's name and the Base URL." : '';
}

/** `subject` names the model, or the provider. `mask` hides the workspace's secrets. */
export function explain(error: unknown, subject: string, access: Access, mask: (text: string) => string): ModelFailure {
  // A key that is written in the workflow is not one of the secrets that the runtime knows.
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
  const detail = fieldOf(parseJson(body), 'error');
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
      transient: busy && !body.includes('insufficient_quota'),
      retryAfterMs: retryAfterMs(headers),
    },
  );
  return Object.assign(failure, { status });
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
