import type { Readable } from 'node:stream';

/** A body that is made while it is sent. */
export interface PiecedBody {
  bytes: number;
  pieces(): AsyncIterable<string>;
}

export interface OutboundRequest {
  url: string;
  /** In capitals. Defaults to GET. */
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array | PiecedBody;
  /** For the whole exchange: connecting, redirects and the answer's last byte. */
  timeoutMs: number;
  /** An abort rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Asked once the connection stands, at the last moment. An error that it gives is the request's, and nothing is sent. */
  veto?: () => Error | undefined;
  /** Asked before a redirect is followed. It throws to refuse it. */
  admitRedirect?: (url: URL) => void;
  /** Lets the request reach the model endpoints of Ollama at its default address. It is not redirected off its origin. */
  modelCall?: boolean;
  /** A redirect is the answer, for a caller that follows it with another request. */
  keepRedirect?: boolean;
}

export interface OutboundResponse {
  status: number;
  /** Names are in lower case. A repeated header is joined by commas. */
  headers: Record<string, string>;
  /** Where the answer came from, after redirects. */
  url: URL;
  redirected: boolean;
  /** Decompressed. Read it to its end or destroy it. */
  body: Readable;
}

export type FetchOptions = Pick<OutboundRequest, 'timeoutMs' | 'modelCall'>;

/**
 * The one way out for every request that a tenant can aim. A request or its body fails with:
 * - an `UnansweredError`, when the other side may have acted on it;
 * - another transient `MillraceError`, when it was certainly never sent;
 * - a lasting `MillraceError`, when it is refused or its answer is past a limit.
 */
export interface Outbound {
  request(request: OutboundRequest): Promise<OutboundResponse>;
  /**
   * For protocols other than HTTP: a permitted IP address of the host. Connect to that, never to the name, which could
   * answer differently the next time, and give TLS the name as `servername`.
   */
  addressOf(host: string, port: number): Promise<string>;
}
