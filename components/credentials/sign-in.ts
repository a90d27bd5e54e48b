import { api } from '../api/client';

export const redirectUri = () => `${location.origin}/credentials/connected`;

/** Sends the person to the provider, which sends them back to the redirect URI. */
export async function beginSignIn(name: string): Promise<void> {
  const { url } = await api.post<{ url: string }>(`/credentials/${name}/sign-in`, { redirectUri: redirectUri() });
  location.assign(url);
}
