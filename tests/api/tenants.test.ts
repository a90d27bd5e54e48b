import { beforeAll, describe, expect, it } from 'vitest';
import { auditingOf } from '@/lib/api/auditing';
import { generateDocument } from '@/lib/api/openapi';
import { routes } from '@/lib/api/routes';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { addMember, invite } from '../support/people';
import { refusal, useApp } from './suite';

const operations = Object.entries(generateDocument(routes).paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    name: `${method.toUpperCase()} ${path}`,
    method: method.toUpperCase(),
    path,
    isPublic: operation.security?.length === 0,
    ...routes.find(({ spec }) => spec.method === method && spec.path === path),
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
const withUnknownIds = ({ path, spec }) => `${spec.root ? '/../..' : ''}${path.replace(/\{\w+\}/g, 'x')}`;
const guarded = operations.filter(({ isPublic }) => !isPublic);

describe('the OpenAPI document', () => {
  it('marks only these routes as public', () => {
    const open = operations.filter(({ isPublic }) => isPublic).map(({ name }) => name);
    expect(open.sort()).toEqual(OPEN.sort());
  });
});

describeOnBothDatabases('every route', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  /** Owns both workspaces, and has the other one open. */
  let ownerOfBoth;
  beforeAll(async () => {
    ownerOfBoth = await addMember(suite.other, 'owner');
    await ownerOfBoth.ok('POST', '/join', await invite(suite.api, 'owner'));
  });

  it('is in the document that the server gives', async () => {
    expect(await suite.app.as().ok('GET', '/openapi.json')).toEqual(
      JSON.parse(JSON.stringify(generateDocument(routes))),
    );
  });

  it.each(guarded)('$name needs a valid key', async (operation) => {
    for (const identity of [{}, { authorization: 'Bearer mr_unknown' }, { cookie: 'millrace.session=unknown' }]) {
      const { status } = await suite.app.as(identity).request(operation.method, withUnknownIds(operation));
      expect(status).toBe(401);
    }
  });

  it.each(ofTenants.filter(({ name, path }) => path.includes('{') && !CREATE_BY_NAME.includes(name)))(
    '$name answers another workspace as it answers an unknown id, and its own with an entry in the audit log if it is a change',
    async ({ name, method, path, needsBody, spec, access }) => {
      const fixture = FIXTURES[path.split('/')[1]];
      expect(fixture, `Add a fixture for ${name}`).toBeDefined();
      if (needsBody) expect(BODIES, `Add a body for ${name}`).toHaveProperty([name]);
      const id = await fixture(suite.api);
      const body = typeof BODIES[name] === 'function' ? await BODIES[name](suite.api) : BODIES[name];

      const foreign = await suite.other.request(method, fill(path, id), body);
      expect(foreign).toMatchObject(refusal(404, 'NOT_FOUND'));
      expect(foreign).toEqual(await suite.other.request(method, fill(path, 'unknown'), body));
      expect(foreign).toEqual(await ownerOfBoth.request(method, fill(path, id), body));

      const own = await suite.api.send(method, fill(path, id), body);
      await own.body?.cancel();
      expect([200, 201, 202, 204, 409]).toContain(own.status);
      const logged = await suite.api.ok('GET', `/audit?${new URLSearchParams({ action: name, target: id })}`);
      expect(logged.items.length > 0).toBe(own.ok && Boolean(auditingOf(spec, access)));
    },
  );

  it("lists nothing of another workspace's", async () => {
    const ours = [];
    for (const fixture of Object.values(FIXTURES)) ours.push(await fixture(suite.api));
    for (const { path } of ofTenants.filter(({ method, path }) => method === 'GET' && !path.includes('{'))) {
      const response = await suite.other.send('GET', path);
      expect([200, 400], path).toContain(response.status);
      const answer = await response.text();
      expect(
        ours.filter((id) => answer.includes(id)),
        path,
      ).toEqual([]);
    }
  });
});

/** Written out again, so that a change to a role must be made twice. */
const ROLES = {
  owner: 'read run approve edit publish manage own',
  admin: 'read run approve edit publish manage',
  editor: 'read run approve edit publish',
  approver: 'read approve',
  viewer: 'read',
};
const RIGHTS = ROLES.owner.split(' ');

/** A member in each role, and for each right a key with only that and a key with all but that. */
async function callersIn(api) {
  const callers = [];
  for (const [role, rights] of Object.entries(ROLES))
    callers.push({ who: role, holds: [...rights.split(' '), 'person'], client: await addMember(api, role) });
  const operator = await addMember(api, 'viewer', { isOperator: true });
  callers.push({ who: 'operator, as viewer', holds: ['read', 'person', 'operator'], client: operator });
  for (const scopes of RIGHTS.flatMap((right) => [[right], RIGHTS.filter((other) => other !== right)])) {
    const { key } = await api.ok('POST', '/keys', { name: 'Scoped', scopes });
    callers.push({
      who: `key: ${scopes}`,
      holds: [...scopes, 'key'],
      client: api.app.as({ authorization: `Bearer ${key}` }),
    });
  }
  return callers;
}

describeOnSqlite('rights', (fresh) => {
  const suite = useApp(fresh);
  let usualCallers;
  let stranger;
  beforeAll(async () => {
    usualCallers = await callersIn(suite.api);
    stranger = await (await addMember(suite.other, 'owner')).enter(suite.api.id);
  });

  it('let a viewer send nothing but these, besides a GET', () => {
    const open = guarded.filter(({ method, access }) => method !== 'GET' && access === 'read');
    expect(open.map(({ name }) => name).sort()).toEqual([
      'POST /alerts/dismissals',
      'POST /checks',
      'POST /models/price',
      'POST /workspace/leave',
    ]);
  });

  it.each(guarded)('$name admits whoever holds "$access", and nobody else', async (operation) => {
    const { name, method, path, spec, access } = operation;
    // An unknown id or a broken body stops an admitted request short of any change. With neither, it may change much.
    const takesEffect = method !== 'GET' && !path.includes('{') && !spec.body && !spec.upload;
    const callers = takesEffect ? await callersIn(await suite.app.workspace()) : usualCallers;
    async function outcome(client) {
      const answer = await client.send(method, withUnknownIds(operation), method === 'GET' ? undefined : '{');
      // The OpenAI dialect spells codes in lower case.
      if (answer.status === 403) return (await answer.json()).error.code.toUpperCase();
      await answer.body?.cancel();
      return answer.status === 401 || answer.status === 500 ? answer.status : 'admitted';
    }
    const mayCall = (holds) =>
      (holds.includes(access) || holds.includes(spec.or)) &&
      (name !== 'POST /workspace/leave' || holds.includes('person'));

    const refused = access === 'key' ? 401 : 'FORBIDDEN';
    const outcomes = await Promise.all(callers.map(async ({ who, client }) => [who, await outcome(client)]));
    expect(outcomes).toEqual(callers.map(({ who, holds }) => [who, mayCall(holds) ? 'admitted' : refused]));
    if (spec.needs) expect(await outcome(stranger)).toBe('NOT_A_MEMBER');
  });
});
