import { api } from '../api/client';
import { forgetWorkspace } from '../api/workspace';

export async function endSession(): Promise<void> {
  // next-auth reports success even if the server could not end the session.
  await api.post('/sign-out');
  await (await import('next-auth/react')).signOut({ redirect: false, redirectTo: '/' });
  forgetWorkspace();
}

export const signOut = () => endSession().then(() => location.assign('/sign-in'));
