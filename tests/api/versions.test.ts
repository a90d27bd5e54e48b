import { expect, it } from 'vitest';
import { describeOnBothDatabases } from '../support/database';
import { saying, startingWith } from './samples';
import { refusal, useApp } from './suite';

describeOnBothDatabases('versions', (fresh) => {
  const suite = useApp(fresh);

  async function publishing(...files) {
    const path = `/workflows/${await suite.api.publish(files[0])}`;
    for (const file of files.slice(1)) {
      await suite.api.ok('PUT', path, file);
      await suite.api.ok('POST', `${path}/publish`, { note: ' Friendlier ' });
    }
    const list = async () => (await suite.api.ok('GET', `${path}/versions`)).items;
    const says = async () => (await suite.api.run(path.split('/')[2])).output.text;
    return { path, list, says, first: (await list()).at(-1).id };
  }

  it('keeps who published each and why, and lets a note be changed', async () => {
    const { list, first } = await publishing(saying('One'), saying('Two'));
    expect(await list()).toMatchObject([{ number: 2, note: 'Friendlier', publishedBy: 'Test key' }, { note: null }]);
    await suite.api.ok('PUT', `/versions/${first}/note`, { note: 'The first' });
    expect((await list())[1].note).toBe('The first');
  });

  it('needs no publishing after a node is moved or an output is pinned, and publishes no pin', async () => {
    const { path, list } = await publishing(saying('One'));
    const touched = (file) => ({
      ...file,
      nodes: file.nodes.map((node) => ({ ...node, position: { x: 9, y: 9 }, pin: { output: {} } })),
    });
    expect(await suite.api.ok('PUT', path, touched(saying('One')))).toMatchObject({ revision: 2, hasChanges: false });
    expect(await suite.api.ok('POST', `${path}/publish`)).toMatchObject({ version: 1 });
    expect(await suite.api.ok('PUT', path, touched(saying('Two')))).toMatchObject({ hasChanges: true });
    await suite.api.ok('POST', `${path}/publish`);
    expect(await suite.api.ok('GET', path)).toMatchObject({ publishedVersion: 2, hasChanges: false });
    expect(JSON.stringify(await suite.api.ok('GET', `/versions/${(await list())[0].id}`))).not.toContain('"pin"');
  });

  it('makes an earlier version live at once, leaves the draft, and can publish that again', async () => {
    const { path, says, first } = await publishing(saying('One'), saying('Two'));
    expect(await says()).toBe('Two');
    expect(await suite.api.ok('POST', `/versions/${first}/make-live`)).toEqual({ version: 1, versionId: first });
    expect(await says()).toBe('One');
    expect(await suite.api.ok('GET', path)).toMatchObject({
      publishedVersion: 1,
      hasChanges: true,
      file: saying('Two'),
    });
    expect(await suite.api.ok('POST', `${path}/publish`)).toMatchObject({ version: 3 });
    expect(await says()).toBe('Two');
  });

  it('does not go back to a version whose variable is gone, nor to the snapshot of a test', async () => {
    await suite.api.ok('PUT', '/variables/GONE', { type: 'text', value: 'One' });
    const { path, says, first } = await publishing(
      startingWith('message', { text: '${variable.GONE}' }),
      saying('Two'),
    );
    await suite.api.ok('DELETE', '/variables/GONE');
    expect(await suite.api.request('POST', `/versions/${first}/make-live`)).toMatchObject(
      refusal(422, 'CHECKS_FAILED', { problems: [{ code: 'UNKNOWN_RESOURCE' }] }),
    );
    const { versionId } = await suite.api.ok('POST', `${path}/test-runs?wait=25`, { input: {} });
    expect(versionId).toBeDefined();
    expect(await suite.api.request('POST', `/versions/${versionId}/make-live`)).toMatchObject(
      refusal(404, 'NOT_FOUND'),
    );
    expect(await says()).toBe('Two');
  });
});
