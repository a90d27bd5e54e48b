import type { NextRequest } from 'next/server';
import { handlers, sessionBridge } from '@/auth';

/** next-auth redirects to the origin of the request's URL, and Next.js calls that "localhost" whatever was asked for. */
function asTheBrowserSentIt(request: NextRequest): NextRequest {
  const direct = `http://${request.headers.get('host')}`;
  const origin = request.headers.get('origin') === direct ? direct : (sessionBridge().publicUrl ?? direct);
  const nextUrl = new URL(request.nextUrl.pathname + request.nextUrl.search, origin);
  // A NextRequest would turn 127.0.0.1 back into localhost.
  return Object.assign(new Request(nextUrl, request), { nextUrl }) as unknown as NextRequest;
}

export const GET = (request: NextRequest) => handlers.GET(asTheBrowserSentIt(request));
export const POST = (request: NextRequest) => handlers.POST(asTheBrowserSentIt(request));
