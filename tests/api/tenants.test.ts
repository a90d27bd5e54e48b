import { describe, expect, it } from 'vitest';
import { generateDocument } from '@/lib/api/openapi';
import { routes } from '@/lib/api/routes';
import { describeOnBothDatabases } from '../support/database';
import { refusal, useApp } from './suite';

const operations = Object.entries(generateDocument(routes).paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    name: `${method.toUpperCase()} ${path}`,
    method: method.toUpperCase(),
    path,
    isPublic: operation.security?.length === 0,
    spec: routes.find(({ spec }) => spec.method === method && spec.path === path).spec,
    needsBody: operation.requestBody?.required,
  })),
);

const ofTenants = operations.filter(({ spec }) => spec.needs && !spec.root);

const subjects = Object.values(import.meta.glob('./fixtures/*.ts', { eager: true }));
/** Each makes something for the parameter of the routes that begin with its word, and gives its id or name. */
const FIXTURES = Object.assign({}, ...subjects.map(({ fixtures }) => fixtures));
/** A valid body for a route, or a function of the client that gives one. */
const BODIES = Object.assign({}, ...subjects.map(({ bodies }) => bodies));
/** These make the name in the caller's own workspace. */
const CREATE_BY_NAME = subjects.flatMap(({ createByName = [] }) => createByName);
const OPEN = subjects.flatMap(({ open = [] }) => open);

const fill = (path: string, value: string) => path.replace(/\{\w+\}/, value);

describe('the OpenAPI document', () => {
  it('marks only these routes as public', () => {
    const open = operations.filter(({ isPublic }) => isPublic).map(({ name }) => name);
    expect(open.sort()).toEqual(OPEN.sort());
  });
});

describeOnBothDatabases('every route', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  it('is in the document that the server gives', async () => {
    expect(await suite.app.as().ok('GET', '/openapi.json')).toEqual(
      JSON.parse(JSON.stringify(generateDocument(routes))),
    );
  });

  it.each(operations.filter(({ isPublic }) => !isPublic))('$name needs a valid key', async ({ method, path, spec }) => {
    for (const identity of [{}, { authorization: 'Bearer mr_unknown' }, { cookie: 'millrace.session=unknown' }]) {
      const { status } = await suite.app.as(identity).request(method, `${spec.root ? '/../..' : ''}${fill(path, 'x')}`);
      expect(status).toBe(401);
    }
  });

  it.each(ofTenants.filter(({ name, path }) => path.includes('{') && !CREATE_BY_NAME.includes(name)))(
    '$name answers another workspace as it answers an unknown id',
    async ({ name, method, path, needsBody }) => {
      const fixture = FIXTURES[path.split('/')[1]];
      expect(fixture, `Add a fixture for ${name}`).toBeDefined();
      if (needsBody) expect(BODIES, `Add a body for ${name}`).toHaveProperty([name]);
      const id = await fixture(suite.api);
      const body = typeof BODIES[name] === 'function' ? await BODIES[name](suite.api) : BODIES[name];

      const foreign = await suite.other.request(method, fill(path, id), body);
      expect(foreign).toMatchObject(refusal(404, 'NOT_FOUND'));
      expect(foreign).toEqual(await suite.other.request(method, fill(path, 'unknown'), body));

      const own = await suite.api.send(method, fill(path, id), body);
      await own.body?.cancel();
      expect([200, 201, 202, 204, 409]).toContain(own.status);
    },
  );

  it("lists nothing of another workspace's", async () => {
    const ours = [];
    for (const fixture of Object.values(FIXTURES)) ours.push(await fixture(suite.api));
    for (const { path } of ofTenants.filter(({ method, path }) => method === 'GET' && !path.includes('{'))) {
      const answer = JSON.stringify(await suite.other.ok('GET', path));
      expect(
        ours.filter((id) => answer.includes(id)),
        path,
      ).toEqual([]);
    }
  });
});
