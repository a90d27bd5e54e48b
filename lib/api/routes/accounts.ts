import { instanceInput, instanceView, meView, setup, signUp } from '@/lib/services/accounts/schema';
import { operatorRoute, publicRoute, route } from '../route';

export const accountRoutes = [
  publicRoute(
    { method: 'get', path: '/instance', summary: 'Learn how accounts can be made here', response: instanceView },
    ({ services }) => services.accounts.instance(),
  ),
  operatorRoute(
    {
      method: 'put',
      path: '/instance',
      summary: 'Open or close sign-up, as the signed-in operator',
      body: instanceInput,
      response: instanceView,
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
    ({ services, body }) => services.accounts.signUp(body),
  ),
  route(
    { method: 'get', path: '/me', summary: 'Get the caller', needs: 'read', response: meView },
    async ({ user, workspace, rights }) => ({
      user,
      rights: [...rights],
      workspace: await workspace.describe(),
    }),
  ),
];
