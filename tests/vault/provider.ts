import { OAuth2Server } from 'oauth2-mock-server';
import { onTestFinished } from 'vitest';
import { service } from '../support/scenario';

export const hostOf = ({ url }) => new URL(url).host;

/** oauth2-mock-server, made as strict as a provider that rotates: a refresh token is good once. With an API behind it. */
export async function provider() {
  const server = new OAuth2Server();
  await server.issuer.keys.generate('ES256');
  await server.start(0, '127.0.0.1');
  onTestFinished(() => server.stop());
  const url = `http://127.0.0.1:${server.address().port}`;
  const state = { grants: [], access: new Set(), refresh: new Set(), expiresIn: 3600 };
  server.service.on('beforeResponse', (response, { body, headers }) => {
    state.grants.push({ ...body, authorization: headers.authorization });
    if (body.grant_type === 'refresh_token' && !state.refresh.delete(body.refresh_token)) {
      Object.assign(response, { statusCode: 400, body: { error: 'invalid_grant' } });
      return;
    }
    response.body.expires_in = state.expiresIn;
    state.access.add(`Bearer ${response.body.access_token}`);
    state.refresh.add(response.body.refresh_token);
  });
  const api = await service(({ headers: { authorization } }) =>
    state.access.has(authorization) ? { body: { authorization } } : { status: 401 },
  );
  const credential = {
    type: 'oauth2',
    grant: 'authorization-code',
    authorizeUrl: `${url}/authorize?prompt=consent`,
    tokenUrl: `${url}/token`,
    clientId: 'millrace',
    clientSecret: 'client secret+1',
    scope: 'read write',
    hosts: [hostOf(api)],
  };
  return Object.assign(state, { url, api, credential });
}
