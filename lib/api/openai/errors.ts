import { sendError } from '../errors';
import type { Route } from '../route';

function typeOf(status: number): string {
  if (status === 429) return 'rate_limit_error';
  return status < 500 ? 'invalid_request_error' : 'server_error';
}

export function openAiError(error: { code: string; message: string; field?: string }, status: number) {
  const { code, message, field, ...details } = error;
  return { ...details, message, type: typeOf(status), param: field ?? null, code: code.toLowerCase() };
}

/** Gives all of a route's refusals OpenAI's shape, those of its key and its body included. */
export const speakingOpenAi = (route: Route): Route => ({
  ...route,
  serve: (context, dependencies) =>
    route
      .serve(context, dependencies)
      .catch((error) => sendError(context.env.outgoing, error, dependencies.platform.log, openAiError)),
});
