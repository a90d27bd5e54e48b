import type { ServerResponse } from 'node:http';
import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { problem } from '@/lib/graph/problems';
import type { Log } from '@/lib/platform/log';
import { sendJson } from './answer';

/** Any other code is a fault of the server: 500. */
const STATUS: Record<string, number> = {
  INVALID_INPUT: 400,
  INVALID_JSON: 400,
  INVALID_REQUEST: 400,
  INVALID_SIGNATURE: 401,
  NESTING_TOO_DEEP: 400,
  WRONG_PASSWORD: 400,
  UNAUTHORIZED: 401,
  SUBSCRIPTION_LAPSED: 402,
  CROSS_SITE_REQUEST: 403,
  CHANNEL_OFF: 403,
  FORBIDDEN: 403,
  INVALID_SETUP_TOKEN: 403,
  INVALID_LINK: 403,
  NOT_A_MEMBER: 403,
  SIGN_UP_CLOSED: 403,
  WRONG_ADDRESS: 403,
  WORKSPACE_SUSPENDED: 403,
  MODEL_NOT_FOUND: 404,
  NOT_FOUND: 404,
  WRONG_METHOD: 405,
  ALREADY_DECIDED: 409,
  ALREADY_MEMBER: 409,
  ALREADY_SET_UP: 409,
  ALREADY_SUBSCRIBED: 409,
  NOT_SUBSCRIBED: 409,
  NOTHING_TO_SUBSCRIBE_TO: 409,
  PLAN_IN_USE: 409,
  STRIPE_NOT_SET_UP: 409,
  LAST_OWNER: 409,
  MAIL_NOT_SET_UP: 409,
  TOO_MANY_WORKSPACES: 409,
  EMAIL_TAKEN: 409,
  DOES_NOT_FIT: 409,
  NO_DEFAULT_MODEL: 409,
  MODEL_MISMATCH: 409,
  IN_USE: 409,
  LIMIT_EXCEEDED: 409,
  FIXED_BY_SETTING: 409,
  SUBSCRIPTION_LIVE: 409,
  NAME_TAKEN: 409,
  NOT_PUBLISHED: 409,
  NOT_RESUMABLE: 409,
  NOTHING_TO_TEST: 409,
  TESTS_NOT_PASSED: 409,
  NOT_TAKEN_OVER: 409,
  WRONG_CREDENTIAL_TYPE: 409,
  RETRY_IN_DOUBT: 409,
  REVISION_MISMATCH: 409,
  BODY_TOO_LARGE: 413,
  FILE_TOO_LARGE: 413,
  STORE_TOO_LARGE: 413,
  VALUE_TOO_LARGE: 413,
  CAP_NEEDS_PRICE: 422,
  CHECKS_FAILED: 422,
  DAMAGED_FILE: 422,
  OAUTH_FAILED: 422,
  RUN_FAILED: 422,
  MAIL_FAILED: 422,
  UNKNOWN_FORMAT: 422,
  CAP_REACHED: 429,
  TOO_MANY_ATTEMPTS: 429,
  TOO_MANY_REQUESTS: 429,
  TOO_MANY_RUNS: 429,
  CHANNEL_UNAVAILABLE: 503,
  DATABASE_UNAVAILABLE: 503,
  FILE_STORE_UNAVAILABLE: 503,
  SHUTTING_DOWN: 503,
  STARTING: 503,
  STRIPE_UNAVAILABLE: 503,
  VAULT_KEY_MISMATCH: 503,
  STORE_BUSY: 503,
};

export const statusOf = (code: string) => STATUS[code] ?? 500;

export const errorView = z
  .object({
    error: z.object({
      code: z.string(),
      message: z.string(),
      field: z.string().optional().describe('The path of the value at fault, such as `nodes[2].id`.'),
      problems: z.array(problem).optional().describe('With CHECKS_FAILED.'),
    }),
  })
  .meta({ id: 'Error' });

const INTERNAL = new MillraceError('INTERNAL_ERROR', "Something went wrong. The server's log has the details.");

/** Puts an error in the form that another protocol's clients expect. */
type Shape = (error: z.infer<typeof errorView>['error'], status: number) => unknown;

/** Only a MillraceError is meant for the caller. Any other goes to the log alone. */
export function sendError(outgoing: ServerResponse, error: unknown, log: Log, shape: Shape = (own) => own): void {
  const { code, message, details, retryAfterMs } = error instanceof MillraceError ? error : INTERNAL;
  const status = statusOf(code);
  if (status === 500 || code === 'DATABASE_UNAVAILABLE') {
    log.error({ err: error, method: outgoing.req.method, path: outgoing.req.url }, 'A request failed');
  }
  if (outgoing.headersSent) {
    outgoing.destroy();
    return;
  }
  if (status === 401) outgoing.setHeader('www-authenticate', 'Bearer');
  if (retryAfterMs !== undefined) outgoing.setHeader('retry-after', Math.ceil(retryAfterMs / 1000));
  sendJson(outgoing, status, { error: shape({ code, message, ...details }, status) });
}
