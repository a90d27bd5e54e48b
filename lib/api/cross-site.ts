// For chats and webhooks, where no cookie counts.
import type { IncomingMessage, ServerResponse } from 'node:http';

/** Every site may read the answer, so that one which is refused hears why. */
export const allowReading = (outgoing: ServerResponse) => outgoing.setHeader('access-control-allow-origin', '*');

export function answerPreflight({ headers }: IncomingMessage, outgoing: ServerResponse): void {
  allowReading(outgoing)
    .writeHead(204, {
      'access-control-allow-methods': '*',
      'access-control-allow-headers': headers['access-control-request-headers'] ?? '',
      'access-control-max-age': '7200',
    })
    .end();
}
