import { expect, it } from 'vitest';
import { firedBy } from '../channels/channels';
import { describeOnBothDatabases } from '../support/database';
import { ask, flow, line, node, withModel } from '../support/flows';
import { addMember } from '../support/people';
import { useApp } from './suite';

const model = { provider: 'ollama', model: 'm' };
const search = (...stores) => node('it', 'search', { stores });

describeOnBothDatabases('what a node names in its workspace', (fresh) => {
  const suite = useApp(fresh);
  const found = async (file, api = suite.api) =>
    (await api.ok('POST', '/checks', file)).problems.map(({ code, node, field, blocking }) =>
      [code, node, field, blocking ? 'blocks' : 'warns'].join(' '),
    );

  it.each([
    ['stores', line([search('{{ $json.store }}', ' Manuals ')])],
    ['store', withModel(node('it', 'vector-store', { store: 'Manuals' }), model)],
    ['knowledge', withModel(node('it', 'ai-agent', { knowledge: ['Manuals'] }), model)],
  ])('is flagged once in "%s" while there is no such store', async (field, file) => {
    const api = await suite.app.workspace(field);
    const warning = [`UNKNOWN_RESOURCE it ${field} warns`];
    expect(await found(file, api)).toEqual(warning);
    await api.ok('POST', '/stores', { name: 'Manuals', model });
    expect([await found(file, api), await found(file)]).toEqual([[], warning]);
  });

  it('is no fault in a store that the workflow fills itself', async () => {
    const insert = node('put', 'vector-store', { store: 'New', operation: 'insert', documents: '{{ $json }}' });
    const nodes = [insert, search('New'), node('llm', 'ai-model', model)];
    expect(await found(flow(nodes, 'begin>put put>it llm>put@model'))).toEqual([]);
  });

  it("is flagged for another workspace's file, member or watched workflow", async () => {
    const file = await suite.api.upload('a.txt', 'text');
    const { email } = await addMember(suite.api, 'approver');
    const { id: workflow } = await suite.api.ok('POST', '/workflows', line([]));
    const upload = { method: 'POST', url: 'https://example.com', bodyType: 'multipart', files: [{ file: file.id }] };
    const naming = firedBy('on-failure', { of: [{ workflow }] }, [
      node('read', 'read-document', { file }),
      node('send', 'http', upload),
      ask('ask', { assignTo: ['admin', email.toUpperCase()] }),
    ]);
    expect(await found(naming)).toEqual([]);
    expect(await found(naming, suite.other)).toEqual([
      'UNKNOWN_RESOURCE begin of warns',
      'UNKNOWN_RESOURCE read file blocks',
      'UNKNOWN_RESOURCE send files blocks',
      'UNKNOWN_RESOURCE ask assignTo warns',
    ]);
  });
});
