import { z } from 'zod';
import {
  accountView,
  emailAddress,
  instanceInput,
  instanceView,
  meView,
  passwordChange,
  passwordProof,
  passwordReset,
  setup,
  signUp,
} from '@/lib/services/accounts/schema';
import { endLapsedRequests } from '../open-requests';
import { operatorRoute, personRoute, publicRoute, route } from '../route';

export const accountRoutes = [
  publicRoute(
    { method: 'get', path: '/instance', summary: 'Learn how accounts can be made here', response: instanceView },
    ({ services }) => services.accounts.instance(),
  ),
  operatorRoute(
    {
      method: 'put',
      path: '/instance',
      summary: 'Open or close sign-up',
      body: instanceInput,
      response: instanceView,
      audit: { fields: ['signUpOpen'] },
    },
    async ({ services, body }) => {
      await services.accounts.setSignUpOpen(body.signUpOpen);
      return services.accounts.instance();
    },
  ),
  publicRoute(
    {
      method: 'post',
      path: '/setup',
      summary: "Create the operator's account",
      body: setup,
      response: meView,
      status: 201,
    },
    ({ services, body }) => services.accounts.setUp(body),
  ),
  publicRoute(
    {
      method: 'post',
      path: '/sign-up',
      summary: 'Create an account and its workspace',
      body: signUp,
      response: meView,
      status: 201,
    },
    ({ services, body, client }) => services.accounts.signUp(body, client),
  ),
  publicRoute(
    { method: 'post', path: '/sign-out', summary: "End the session in this request's cookie, if it has one" },
    async ({ services, session }) => {
      const name = await session();
      if (name === undefined) return;
      await services.accounts.signOut(name);
      await endLapsedRequests();
    },
  ),
  route(
    { method: 'get', path: '/me', summary: 'Get the caller', needs: 'read', response: meView },
    async ({ user, workspace, role, rights, emailConfirmed }) => ({
      user,
      emailConfirmed,
      role,
      rights: [...rights],
      workspace: await workspace.describe(),
    }),
  ),
  personRoute(
    { method: 'get', path: '/account', summary: 'Get your account and its workspaces', response: accountView },
    ({ services, user }) => services.accounts.describe(user),
  ),
  personRoute(
    {
      method: 'put',
      path: '/account/password',
      summary: 'Change your password, and end every session',
      body: passwordChange,
    },
    async ({ services, user, body }) => {
      await services.accounts.changePassword(user.email, body);
      await endLapsedRequests();
    },
  ),
  personRoute(
    {
      method: 'post',
      path: '/account/single-sign-on',
      summary: 'Get leave to connect single sign-on to your account',
      body: passwordProof,
      response: z.object({ connect: z.string() }),
    },
    async ({ services, user, body }) => ({ connect: await services.accounts.connectTicket(user.email, body.current) }),
  ),
  publicRoute(
    {
      method: 'post',
      path: '/password/forgotten',
      summary: 'Mail a link that resets a password, if the address has an account',
      body: z.strictObject({ email: emailAddress }),
    },
    ({ services, body, client }) => services.accounts.mailResetLink(body.email, client),
  ),
  publicRoute(
    {
      method: 'post',
      path: '/password/reset',
      summary: 'Set a password with a mailed link, and end every session',
      body: passwordReset,
      response: z.object({ email: z.string() }),
    },
    async ({ services, body }) => {
      const account = await services.accounts.resetByLink(body);
      await endLapsedRequests();
      return account;
    },
  ),
];
