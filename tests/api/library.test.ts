import { expect, it } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { describeOnBothDatabases } from '../support/database';
import { saying, startingWith } from './samples';
import { refusal, useApp } from './suite';

const TEXT = JSON.stringify(saying('Grüße, 世界'), null, 2);
const utf16 = () => Buffer.from(`\uFEFF${TEXT}`, 'utf16le');

describeOnBothDatabases('the library', (fresh) => {
  const suite = useApp(fresh);
  const list = async (search = '', api = suite.api) => (await api.ok('GET', `/workflows${search}`)).items;
  const entry = async (id, search = '') => (await list(search)).find((item) => item.id === id);

  function upload(content, search = '') {
    const form = new FormData();
    form.set('file', new Blob([content]), 'flow.json');
    return suite.api.request('POST', `/imports${search}`, form);
  }

  it("files workflows in folders without editing them, and renames no other workspace's", async () => {
    const { id } = await suite.api.ok('POST', '/workflows?folder=Sales', saying('One'));
    await suite.other.ok('POST', '/workflows?folder=Sales', saying('One'));
    const before = await entry(id);
    await suite.api.ok('POST', '/folders/rename', { from: 'Sales', to: ' Deals ' });
    expect(await entry(id)).toEqual({ ...before, folder: 'Deals' });
    expect(await list('', suite.other)).toContainEqual(expect.objectContaining({ folder: 'Sales' }));
    await suite.api.ok('POST', `/workflows/${id}/move`, { folder: null });
    expect(await entry(id)).toEqual({ ...before, folder: null });
    expect(await suite.api.request('POST', '/folders/rename', { from: 'Deals', to: null })).toMatchObject(
      refusal(404, 'NOT_FOUND'),
    );
  });

  it('duplicates a workflow as a draft in its folder', async () => {
    const id = await suite.api.publish(saying('One'));
    await suite.api.ok('POST', `/workflows/${id}/move`, { folder: 'Copies' });
    const copy = await suite.api.ok('POST', `/workflows/${id}/duplicate`);
    expect(await entry(copy.id)).toMatchObject({ name: 'Greeting (copy)', folder: 'Copies', publishedVersion: null });
  });

  it('restores an archived workflow, which then runs again', async () => {
    const id = await suite.api.publish(saying('One'));
    await suite.api.ok('DELETE', `/workflows/${id}`);
    expect((await suite.api.request('POST', `/workflows/${id}/runs`)).status).toBe(404);
    expect(await entry(id, '?archived=true')).toMatchObject({ publishedVersion: 1 });
    await suite.api.ok('POST', `/workflows/${id}/restore`);
    expect(await entry(id, '?archived=true')).toBeUndefined();
    expect((await suite.api.run(id)).output.text).toBe('One');
  });

  it('exports without a secret, and the import asks for it as a credential', async () => {
    const written = startingWith('http', { url: 'https://api.test', headers: { authorization: 'Bearer swordfish' } });
    const { id } = await suite.api.ok('POST', '/workflows', written);
    const exported = await suite.api.ok('GET', `/workflows/${id}/export`);
    const credential = 'GREETING_SAY_AUTHORIZATION';
    expect(JSON.stringify(exported)).not.toContain('swordfish');
    expect(exported.omitted).toEqual([{ kind: 'secret', node: 'say', place: 'Headers › authorization', credential }]);
    expect((await suite.api.ok('GET', `/workflows/${id}`)).file).toMatchObject(written);

    const { workflowId } = (await upload(JSON.stringify(exported), '?folder=Inbox')).body;
    expect(await entry(workflowId)).toMatchObject({ folder: 'Inbox' });
    expect((await suite.api.request('POST', `/workflows/${workflowId}/publish`)).body.error.message).toContain(
      credential,
    );
    await suite.api.ok('PUT', `/credentials/${credential}`, { type: 'secret', value: 'another' });
    expect(await suite.api.ok('POST', `/workflows/${workflowId}/publish`)).toMatchObject({ version: 1 });
  });

  it.each([
    ['UTF-8', TEXT],
    ['UTF-8 with a mark and CRLF', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`],
    ['UTF-16LE', utf16()],
    ['UTF-16BE', utf16().swap16()],
  ])('imports a file in %s', async (_, content) => {
    const { status, body } = await upload(content);
    expect({ status, report: body.report }).toMatchObject({ status: 201, report: { unsupported: [] } });
    expect((await suite.api.ok('GET', `/workflows/${body.workflowId}`)).file).toMatchObject(JSON.parse(TEXT));
  });

  it('keeps a node of an unknown type, and reports it', async () => {
    const { body } = await upload(JSON.stringify(startingWith('fax', { to: '1' })));
    expect(body.report.unsupported).toEqual([{ node: 'say', reason: expect.stringContaining('"fax"') }]);
    expect((await suite.api.ok('GET', `/workflows/${body.workflowId}`)).file.nodes[1].config).toEqual({ to: '1' });
  });

  it.each([
    ['is empty', '', 'DAMAGED_FILE', /empty/],
    ['is cut short', TEXT.slice(0, 60), 'DAMAGED_FILE', /breaks off at line 5/],
    ['is cut inside a text', TEXT.slice(0, 32), 'DAMAGED_FILE', /breaks off at line 3/],
    ['lacks a comma', TEXT.replace('1,', '1'), 'DAMAGED_FILE', /line 3, column 3/],
    ['is in Latin-1', Buffer.from(TEXT.replace('世界', ''), 'latin1'), 'DAMAGED_FILE', /Line 13 is not UTF-8/],
    ['misspells a field', TEXT.replace('"config"', '"konfig"'), 'DAMAGED_FILE', /nodes\[1\]\.konfig \(node "say"\)/],
    ['lacks its nodes', '{"format":1,"name":"A"}', 'DAMAGED_FILE', /At nodes: It is missing/],
    ['repeats an id', TEXT.replace('"say"', '"begin"'), 'DAMAGED_FILE', /Two nodes are named "begin"/],
    ['has no format', TEXT.replace('1,', 'null,'), 'DAMAGED_FILE', /At format: It is empty/],
    ['is from a later release', '{"format":2}', 'DAMAGED_FILE', /newer Millrace/],
    ['is of another tool', '{"flows":[]}', 'UNKNOWN_FORMAT', /not a Millrace workflow/],
    ['is a table', 'a,b\n1,2', 'UNKNOWN_FORMAT', /not JSON/],
    ['is nested without end', '['.repeat(1e5), 'DAMAGED_FILE', /brackets/],
    ['is too large', ' '.repeat(LIMITS.importBytes + 1), 'FILE_TOO_LARGE', /16 MiB/],
    [
      'holds too large a workflow',
      JSON.stringify(saying('a'.repeat(LIMITS.workflowBytes))),
      'VALUE_TOO_LARGE',
      /4 MiB/,
    ],
  ])('refuses a file that %s, and says why', async (_, content, code, message) => {
    const before = await list();
    expect((await upload(content)).body.error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(await list()).toEqual(before);
  });
});
