import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { MillraceError, UnansweredError } from '@/lib/errors';
import { excerpt, isTransientStatus, retryAfterMs } from '@/lib/platform/outbound';
import { HttpRefusal } from './http-transport';

interface Circumstances {
  /** Names the server. */
  name: string;
  /** A tool call has been handed to the transport. */
  sent: boolean;
  /** The server had given a session id. */
  inSession: boolean;
  mask(text: string): string;
}

const hasCode = (error: unknown, code: SdkErrorCode) => error instanceof SdkError && error.code === code;

function adviceOn(status: number): string {
  if (status === 401 || status === 403) return ' Check the bearer token.';
  return status < 400 ? ' A call is not sent a second time, so use the URL that it redirects to.' : '';
}

function explainStatus({ status, headers, text }: HttpRefusal, { name, sent, inSession, mask }: Circumstances) {
  // The specification asks for 404. Many servers say 400, which after a call could as well be about its arguments.
  if (inSession && (status === 404 || (status === 400 && !sent))) {
    const message = `${name} has ended the session, and did not run the tool. The next attempt opens a new one.`;
    return new MillraceError('MCP_SESSION_EXPIRED', message, { transient: true });
  }
  const message = `${name} answered ${status}.${adviceOn(status)} ${excerpt(mask(text))}`.trim();
  // A gateway says so when the server behind it has taken the call and then died or been slow.
  if (sent && status >= 500) return new UnansweredError('MCP_ERROR', message);
  return new MillraceError('MCP_ERROR', message, {
    transient: isTransientStatus(status),
    retryAfterMs: retryAfterMs(headers),
  });
}

/** Longer than other excerpts, since a model reads it to correct its call. */
const TOOL_ERROR_CHARACTERS = 4000;

export function toolError(text: string): MillraceError {
  const shown = text.length > TOOL_ERROR_CHARACTERS ? `${text.slice(0, TOOL_ERROR_CHARACTERS)}…` : text;
  return new MillraceError('MCP_TOOL_ERROR', shown || 'The tool failed, and did not say why.');
}

/** Turns whatever the SDK threw into an error that tells whether the tool may have run. */
export function explain(thrown: unknown, circumstances: Circumstances): MillraceError {
  const { name, sent, mask } = circumstances;
  const error = (thrown instanceof SdkError && thrown.cause) || thrown;
  const said = excerpt(mask(error instanceof Error ? error.message : String(error)));

  if (error instanceof MillraceError) {
    const onlyLooked = error instanceof UnansweredError && !sent;
    return onlyLooked ? new MillraceError(error.code, error.message, { transient: true }) : error;
  }
  if (error instanceof HttpRefusal) return explainStatus(error, circumstances);
  if (error instanceof SdkHttpError) {
    return explainStatus(new HttpRefusal(error.status, {}, String(error.data.text ?? '')), circumstances);
  }
  if (error instanceof ProtocolError) return new MillraceError('MCP_ERROR', `${name} refused: ${said}`);
  if (hasCode(error, SdkErrorCode.UnsupportedResultType)) {
    return new MillraceError('MCP_ERROR', `${name} wants more input during the call, which Millrace does not give.`);
  }
  if (error instanceof Error && 'syscall' in error) {
    const message = `${name} could not be started (${said}). The operator should check MILLRACE_MCP_COMMANDS.`;
    return new MillraceError('MCP_ERROR', message);
  }
  const neverLeft = hasCode(error, SdkErrorCode.NotConnected);
  if (neverLeft || hasCode(error, SdkErrorCode.ConnectionClosed)) {
    const message = `${name} closed the connection before it had answered.`;
    if (sent && !neverLeft) return new UnansweredError('CONNECTION_LOST', message);
    return new MillraceError('CONNECTION_LOST', message, { transient: true });
  }
  const message = `${name} gave an answer that is not MCP (${said}).`;
  if (sent) return new UnansweredError('INVALID_RESPONSE', message);
  return new MillraceError('INVALID_RESPONSE', `${message} Check that it is a streamable HTTP or stdio server.`);
}
