import type { Problem } from '@/lib/graph/problems';
import { tabWorkspace } from './workspace';

interface ErrorBody {
  code: string;
  message: string;
  field?: string;
  problems?: Problem[];
}

export class ApiError extends Error {
  readonly code: string;
  readonly field: string | undefined;
  readonly problems: Problem[] | undefined;

  /** `status` is 0 when no answer came. */
  constructor(
    readonly status: number,
    body: ErrorBody,
  ) {
    super(body.message);
    this.code = body.code;
    this.field = body.field;
    this.problems = body.problems;
  }
}

export type Search = Record<string, string | number | boolean | undefined>;

function urlOf(path: string, search: Search = {}): string {
  const given = Object.entries(search).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  return `/api/v1${path}${given.length ? `?${new URLSearchParams(given)}` : ''}`;
}

/** For a link or an event stream, which can send no header. */
export const apiUrl = (path: string, search?: Search) => urlOf(path, { ...search, workspace: tabWorkspace() });

interface RequestOptions {
  search?: Search;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** Lets a small request outlive the page. */
  keepalive?: boolean;
}

async function send(method: string, path: string, body: unknown, options: RequestOptions = {}): Promise<Response> {
  const { search, headers, ...init } = options;
  const isJson = body !== undefined && !(body instanceof FormData);
  const workspace = tabWorkspace();
  const response = await fetch(urlOf(path, search), {
    ...init,
    method,
    headers: {
      ...(isJson && { 'content-type': 'application/json' }),
      ...(workspace && { 'millrace-workspace': workspace }),
      ...headers,
    },
    body: isJson ? JSON.stringify(body) : body,
  }).catch((cause) => {
    if (init.signal?.aborted) throw cause;
    const message = 'Millrace could not be reached. Check your connection and try again.';
    throw new ApiError(0, { code: 'UNREACHABLE', message });
  });
  if (response.ok) return response;
  // A proxy in front of the server answers in its own words.
  const answer = await response.json().catch(() => undefined);
  const message = `The server answered ${response.status}. Try again in a moment.`;
  throw new ApiError(response.status, answer?.error?.message ? answer.error : { code: 'UNEXPECTED_ANSWER', message });
}

async function request<T>(...call: Parameters<typeof send>): Promise<T> {
  const response = await send(...call);
  return response.status === 204 ? (undefined as T) : response.json();
}

/** Paths are below `/api/v1`. Every failure is an `ApiError` whose message can be shown as it is. */
export const api = {
  /** For an answer that is read as it comes. */
  send,
  get: <T>(path: string, options?: RequestOptions) => request<T>('GET', path, undefined, options),
  post: <T>(path: string, body?: unknown, options?: RequestOptions) => request<T>('POST', path, body, options),
  put: <T>(path: string, body: unknown, options?: RequestOptions) => request<T>('PUT', path, body, options),
  delete: (path: string) => request<unknown>('DELETE', path, undefined),
};
