import { expect, it } from 'vitest';
import { useApp } from '../api/suite';
import { fakeOllama } from '../gallery/fake-ollama';
import { configure, onLoopback } from '../gallery/using';
import { describeOnBothDatabases } from '../support/database';
import { flow, node } from '../support/flows';
import { ended } from '../test-sets/trials';

describeOnBothDatabases('an extraction that is made once for each key', (fresh) => {
  const suite = useApp(onLoopback(fresh));

  async function setUp() {
    const api = await suite.app.workspace();
    const model = await fakeOllama(({ last }) => ({ name: JSON.parse(last.content) }));
    const config = { text: '{{ begin.who }}', fields: [{ name: 'name' }], onceFor: 'who/{{ begin.who }}' };
    const nodes = [node('find', 'ai-extract', config), node('llm', 'ai-model', model.config)];
    const id = await api.publish(flow(nodes, 'begin>find llm>find@model'));
    const keys = async () => (await api.ok('GET', '/stored-values')).items.map(({ key }) => key);
    return { api, model, id, keys };
  }

  it('is paid for by one of many runs at once, and leaves only its result stored', async () => {
    const { api, model, id, keys } = await setUp();
    const people = [...'abababab'];
    const runs = await Promise.all(people.map((who) => api.run(id, { who })));
    expect(runs.map(({ output }) => output.data.name)).toEqual(people);
    expect([model.chats.length, await keys()]).toEqual([2, ['who/a', 'who/b']]);
  });

  it('is not given to a node that asks for other fields', async () => {
    const { api, id } = await setUp();
    await api.run(id, { who: 'a' });
    await configure(api, id, 'ai-extract', { fields: [{ name: 'town' }] });
    await api.ok('POST', `/workflows/${id}/publish`);
    expect((await api.run(id, { who: 'a' })).error.message).toContain('"who/a" was extracted with other fields');
  });

  it('is neither read from the store nor kept there by a test case', async () => {
    const { api, model, id, keys } = await setUp();
    await api.run(id, { who: 'a' });
    for (const who of 'ab') await api.ok('POST', `/workflows/${id}/test-cases`, { name: who, input: { who } });
    await ended(api, await api.ok('POST', `/workflows/${id}/trials`, {}));
    expect([model.chats.length, await keys()]).toEqual([3, ['who/a']]);
  });
});
