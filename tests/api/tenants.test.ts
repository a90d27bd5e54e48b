import { beforeAll, describe, expect, it } from 'vitest';
import { generateDocument } from '@/lib/api/openapi';
import { routes } from '@/lib/api/routes';
import { addFile } from '../knowledge/ingesting';
import { storeWithOneChunk } from '../knowledge/stores';
import type { Client } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { saying, startingWith } from './samples';
import { refusal, useApp } from './suite';

const operations = Object.entries(generateDocument(routes).paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    name: `${method.toUpperCase()} ${path}`,
    method: method.toUpperCase(),
    path,
    isPublic: operation.security?.length === 0,
    needsBody: operation.requestBody?.required,
  })),
);

const waitingRun = (api: Client) => api.runOnce(startingWith('ask-person', { prompt: 'Go on?' }));

/** Makes something for the parameter of the routes that begin with this word, and gives its id or name. */
const FIXTURES: Record<string, (api: Client) => Promise<string>> = {
  workflows: (api) => api.publish(saying('Hello')),
  versions: async (api) =>
    (await api.ok('GET', `/workflows/${await api.publish(saying('Hello'))}/versions`)).items[0].id,
  runs: async (api) => (await api.runOnce(saying('Hello'))).id,
  approvals: async (api) => (await api.approvals(await waitingRun(api)))[0].id,
  keys: async (api) => (await api.ok('POST', '/keys', { name: 'Spare' })).id,
  stores: async (api) => (await storeWithOneChunk(api)).storeId,
  sources: async (api) => (await storeWithOneChunk(api)).sourceId,
  chunks: async (api) => (await storeWithOneChunk(api)).id,
  ingestions: async (api) => (await addFile(api, (await storeWithOneChunk(api)).storeId, 'a.txt', 'Hello')).id,
  files: async (api) => (await api.upload('a.txt', 'Hello')).id,
  variables: async (api) => (await api.ok('PUT', '/variables/OURS', { type: 'text', value: 'a' })).name,
  credentials: async (api) => (await api.ok('PUT', '/credentials/OURS', { type: 'secret', value: 'a' })).name,
};

const BODIES: Record<string, unknown> = {
  'PUT /workflows/{id}': saying('Changed'),
  'POST /runs/{id}/reruns': { from: 'say' },
  'POST /workflows/{id}/move': { folder: 'Sales' },
  'PUT /versions/{id}/note': { note: 'Why' },
  'PUT /stores/{id}': { description: 'Changed' },
  'PUT /stores/{id}/backend': { type: 'embedded' },
  'POST /stores/{id}/query': { query: 'Hello' },
  'POST /stores/{id}/sources': { documents: [] },
  'POST /approvals/{id}/decision': { decision: 'approve' },
};

/** These make the name in the caller's own workspace. */
const CREATE_BY_NAME = ['PUT /variables/{name}', 'PUT /credentials/{name}'];

const fill = (path: string, value: string) => path.replace(/\{\w+\}/, value);

describe('the OpenAPI document', () => {
  it('marks only these routes as public', () => {
    const open = operations.filter(({ isPublic }) => isPublic).map(({ name }) => name);
    expect(open.sort()).toEqual(['GET /instance', 'GET /openapi.json', 'POST /setup', 'POST /sign-up']);
  });
});

describeOnBothDatabases('every route', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));
  beforeAll(async () => {
    BODIES['POST /stores/{id}/ingestions'] = { kind: 'file', fileId: await FIXTURES.files(suite.api) };
  });

  it('is in the document that the server gives', async () => {
    expect(await suite.app.as().ok('GET', '/openapi.json')).toEqual(
      JSON.parse(JSON.stringify(generateDocument(routes))),
    );
  });

  it.each(operations)('$name needs a valid key unless it is public', async ({ method, path, isPublic }) => {
    for (const identity of [{}, { authorization: 'Bearer mr_unknown' }, { cookie: 'millrace.session=unknown' }]) {
      const { status } = await suite.app.as(identity).request(method, fill(path, 'x'));
      expect(status === 401).toBe(!isPublic);
    }
  });

  it.each(operations.filter(({ name, path }) => path.includes('{') && !CREATE_BY_NAME.includes(name)))(
    '$name answers another workspace as it answers an unknown id',
    async ({ name, method, path, needsBody }) => {
      const fixture = FIXTURES[path.split('/')[1]];
      expect(fixture, `Add a fixture for ${name}`).toBeDefined();
      if (needsBody) expect(BODIES, `Add a body for ${name}`).toHaveProperty([name]);
      const id = await fixture(suite.api);

      const foreign = await suite.other.request(method, fill(path, id), BODIES[name]);
      expect(foreign).toMatchObject(refusal(404, 'NOT_FOUND'));
      expect(foreign).toEqual(await suite.other.request(method, fill(path, 'unknown'), BODIES[name]));

      const own = await suite.api.send(method, fill(path, id), BODIES[name]);
      await own.body?.cancel();
      expect([200, 201, 202, 204, 409]).toContain(own.status);
    },
  );

  it("lists nothing of another workspace's", async () => {
    const ours = [];
    for (const fixture of Object.values(FIXTURES)) ours.push(await fixture(suite.api));
    for (const { path } of operations.filter(({ method, path }) => method === 'GET' && !path.includes('{'))) {
      const answer = JSON.stringify(await suite.other.ok('GET', path));
      expect(
        ours.filter((id) => answer.includes(id)),
        path,
      ).toEqual([]);
    }
  });
});
