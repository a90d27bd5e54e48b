import { expect, it } from 'vitest';
import { describeOnBothDatabases } from '../support/database';
import { saying, startingWith } from './samples';
import { refusal, useApp } from './suite';

describeOnBothDatabases('workflows', (fresh) => {
  const suite = useApp(fresh);
  const versions = () => suite.app.server.services.workspace(suite.api.id).versions;

  it('gives a new workspace a published example that runs with no input', async () => {
    const api = await suite.app.workspace();
    const { items } = await api.ok('GET', '/workflows');
    expect(items).toMatchObject([{ publishedVersion: 1, hasChanges: false }]);
    expect(await api.run(items[0].id)).toMatchObject({ output: { text: expect.stringContaining('within the limit') } });
    const large = await api.run(items[0].id, { amount: 500 });
    expect((await api.decide(large, 'approve')).output.text).toBe('Train ticket (500) was approved.');
  });

  it('numbers versions, keeps them as they were, and knows when the draft differs', async () => {
    const { ok } = suite.api;
    const { id } = await ok('POST', '/workflows', saying('One'));
    const path = `/workflows/${id}`;
    expect(await ok('GET', path)).toMatchObject({ revision: 1, publishedVersion: null, hasChanges: true });
    await expect(versions().published(id)).rejects.toMatchObject({ code: 'NOT_PUBLISHED' });

    const first = await ok('POST', `${path}/publish`);
    expect((await versions().published(id)).id).toBe(first.versionId);
    await ok('PUT', path, saying('Two'));
    expect(await ok('GET', path)).toMatchObject({ revision: 2, publishedVersion: 1, hasChanges: true });
    await ok('PUT', path, saying('One'));
    expect(await ok('GET', path)).toMatchObject({ revision: 3, hasChanges: false });
    expect(await ok('POST', `${path}/publish`)).toEqual(first);

    await ok('PUT', path, saying('Two'));
    const second = await ok('POST', `${path}/publish`);
    expect((await versions().published(id)).id).toBe(second.versionId);
    expect((await ok('GET', `${path}/versions`)).items).toMatchObject([{ number: 2 }, { number: 1 }]);
    expect(await ok('GET', `/versions/${first.versionId}`)).toMatchObject({ number: 1, file: saying('One') });
  });

  it('makes one version of publishes that race', async () => {
    const { id } = await suite.api.ok('POST', '/workflows', saying('One'));
    const answers = await Promise.all(
      Array.from({ length: 12 }, () => suite.api.ok('POST', `/workflows/${id}/publish`)),
    );
    expect(new Set(answers.map(({ versionId }) => versionId)).size).toBe(1);
  });

  it('lets one of the saves of a revision through, and repeats it harmlessly', async () => {
    const { id } = await suite.api.ok('POST', '/workflows', saying('One'));
    const save = (text: string) => suite.api.request('PUT', `/workflows/${id}`, saying(text), { 'if-match': '"1"' });
    const texts = ['A', 'B', 'C', 'D'];
    const statuses = (await Promise.all(texts.map(save))).map(({ status }) => status);
    expect(statuses.toSorted()).toEqual([200, 409, 409, 409]);
    expect(await save(texts[statuses.indexOf(200)])).toEqual({
      status: 200,
      body: { id, revision: 2, hasChanges: true },
    });
    expect(await save('E')).toMatchObject(refusal(409, 'REVISION_MISMATCH', { revision: 2 }));
  });

  it('stores a draft that fails its checks, and neither publishes nor tests it', async () => {
    const { id } = await suite.api.ok('POST', '/workflows', startingWith('no-such-type', {}));
    const problems = expect.arrayContaining([expect.objectContaining({ node: 'say' })]);
    expect(await suite.api.request('POST', `/workflows/${id}/publish`)).toMatchObject(
      refusal(422, 'CHECKS_FAILED', { problems }),
    );
    await expect(versions().snapshotDraft(id)).rejects.toMatchObject({ code: 'CHECKS_FAILED' });
  });

  it("may call itself, but not another workspace's workflow", async () => {
    const calling = (workflow: string) => startingWith('call-workflow', { workflow });
    const { id } = await suite.api.ok('POST', '/workflows', calling(await suite.other.publish(saying('Theirs'))));
    expect(await suite.api.request('POST', `/workflows/${id}/publish`)).toMatchObject(
      refusal(422, 'CHECKS_FAILED', { problems: [{ code: 'UNKNOWN_RESOURCE', node: 'say' }] }),
    );
    await suite.api.ok('PUT', `/workflows/${id}`, calling(id));
    expect(await suite.api.ok('POST', `/workflows/${id}/publish`)).toMatchObject({ version: 1 });
  });

  it('takes one snapshot of each revision, and lists none as a version', async () => {
    const { id } = await suite.api.ok('POST', '/workflows', saying('One'));
    const before = await suite.api.ok('GET', `/workflows/${id}`);
    const [first, second] = await Promise.all([versions().snapshotDraft(id), versions().snapshotDraft(id)]);
    expect(second.id).toBe(first.id);
    expect(await suite.api.ok('GET', `/workflows/${id}`)).toEqual(before);
    await suite.api.ok('PUT', `/workflows/${id}`, saying('Two'));
    expect((await versions().snapshotDraft(id)).id).not.toBe(first.id);
    expect((await suite.api.ok('GET', `/workflows/${id}/versions`)).items).toEqual([]);
  });

  it('hides an archived workflow at once and keeps its versions', async () => {
    const id = await suite.api.publish(saying('One'));
    const version = await versions().published(id);
    await suite.api.ok('DELETE', `/workflows/${id}`);
    await expect(versions().published(id)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    expect((await suite.api.request('PUT', `/workflows/${id}`, saying('Two'))).status).toBe(404);
    expect(JSON.stringify(await suite.api.ok('GET', '/workflows'))).not.toContain(id);
    expect(await suite.api.ok('GET', `/versions/${version.id}`)).toMatchObject({ workflowId: id });
  });
});
