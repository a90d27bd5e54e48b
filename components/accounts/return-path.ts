const HOME = '/workflows';

export function signInPath(returnTo: string): string {
  return returnTo === HOME ? '/sign-in' : `/sign-in?${new URLSearchParams({ next: returnTo })}`;
}

/** Where to go after signing in at `page`. Anyone can write such a link, so it never leads to another origin. */
export function returnUrl(page: string): string {
  const { origin, searchParams } = new URL(page);
  const next = searchParams.get('next') ?? '';
  const wanted = next.startsWith('/') && URL.canParse(next, origin) ? new URL(next, origin) : undefined;
  return wanted?.origin === origin ? wanted.href : origin + HOME;
}
