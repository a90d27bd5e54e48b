import type { OpenAI } from 'openai';
import { guardedFetch, type Outbound } from '@/lib/platform/outbound';
import { type Access, bearer } from '../endpoint';
import { Refusal } from '../failure';
import { NO_KEY } from '.';

/** The guard keeps the time, so an SDK's own clock must never ring first. */
const SDK_GRACE_MS = 60_000;

type SdkOptions = { baseURL: string; apiKey: string; maxRetries: number; timeout: number; fetch: typeof fetch };

/**
 * Lends `use` the options for a maker's SDK: through the guard, and with no retries, which would escape the ledger.
 * The SDKs add headers from the operator's environment, and a tenant chooses the host. So only `headers` are sent.
 */
export async function withSdk<Result>(
  outbound: Outbound,
  { baseUrl, apiKey = NO_KEY, timeoutMs }: Access,
  headers: Record<string, string>,
  use: (options: SdkOptions) => Promise<Result>,
): Promise<Result> {
  const guarded = guardedFetch(outbound, { timeoutMs, modelCall: true });
  let failure: unknown;
  const send: typeof fetch = async (url, init) => {
    const type = new Headers(init?.headers).get('content-type');
    try {
      const response = await guarded(url, { ...init, headers: type ? { ...headers, 'content-type': type } : headers });
      if (response.ok) return response;
      throw new Refusal(response.status, await response.text(), Object.fromEntries(response.headers));
    } catch (error) {
      failure = error;
      throw error;
    }
  };
  // Without `Response`, the SDK would look for it by fetching a data URL.
  const options = { baseURL: baseUrl, apiKey, maxRetries: 0, fetch: Object.assign(send, { Response }) };
  try {
    return await use({ ...options, timeout: Math.ceil(timeoutMs) + SDK_GRACE_MS });
  } catch (error) {
    // An SDK drops an error whose text mentions a timeout, and throws its own.
    throw failure ?? error;
  }
}

export async function withOpenAi<Result>(outbound: Outbound, access: Access, use: (client: OpenAI) => Promise<Result>) {
  const { OpenAI } = await import('openai');
  return withSdk(outbound, access, bearer(access), (options) => use(new OpenAI(options)));
}
