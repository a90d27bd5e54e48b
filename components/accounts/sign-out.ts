import { forgetWorkspace } from '../api/workspace';

export async function endSession(): Promise<void> {
  await (await import('next-auth/react')).signOut({ redirect: false, redirectTo: '/' });
  forgetWorkspace();
}

export const signOut = () => endSession().then(() => location.assign('/sign-in'));
