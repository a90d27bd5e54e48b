import { expect, it } from 'vitest';
import { DEMOS } from '@/lib/gallery/demos';
import { draw } from '@/lib/gallery/draw';
import { drawTemplate, TEMPLATES } from '@/lib/gallery/templates';
import { overlaps } from '@/lib/graph/editing/geometry';
import { allBoxes } from '@/lib/graph/editing/notes';
import { workflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { refusal, useApp } from '../api/suite';
import { describeOnBothDatabases } from '../support/database';
import { draftOf, problemsOf } from './using';

it('draws every demo and template as a valid file in which nothing covers anything else', () => {
  const setting = { answers: {}, model: {}, folder: 'Folder', toolId: 'tool' };
  const templates = TEMPLATES.flatMap((template) => Object.values(drawTemplate(template, setting)).filter(Boolean));
  for (const file of [...Object.values(DEMOS).map((demo) => draw(demo({}))), ...templates]) {
    expect(workflowFile.safeParse(file).error).toBeUndefined();
    const isLoop = (id) => file.nodes.some(({ parent }) => parent === id);
    const boxes = [...allBoxes(file, catalogue)].filter(([id]) => !isLoop(id));
    const covered = boxes.filter(([id, box]) => boxes.some(([other, its]) => id !== other && overlaps(box, its)));
    expect(covered, file.name).toEqual([]);
  }
});

describeOnBothDatabases('using a template', (fresh) => {
  const suite = useApp(fresh);
  const use = (body, api = suite.api) => api.request('POST', '/templates/uses', body);

  it('with no answers makes drafts whose Checks ask only for those', async () => {
    const { api } = suite;
    const { items } = await api.ok('GET', '/templates');
    expect(items).toHaveLength(5);
    for (const { id } of items) {
      const { workflowId, toolId } = (await use({ template: id })).body;
      const codes = (await problemsOf(api, toolId ?? workflowId)).map(({ code }) => code);
      expect([...new Set(codes)], id).toEqual(['MISSING_PARAMETER']);
    }
  });

  it('again gives a folder and a store of its own, beside the default model', async () => {
    const { other: api } = suite;
    await api.ok('PUT', '/credentials/OPENAI', { type: 'secret', value: 'sk-not-a-real-key' });
    const model = { provider: 'openai', model: 'gpt-4o', apiKey: '${credential.OPENAI}' };
    await api.ok('PUT', '/workspace/default-model', { model });
    await use({ template: 'mailbox-triage' }, api);
    const { folder, storeId, workflowId } = (await use({ template: 'mailbox-triage' }, api)).body;
    expect(await api.ok('GET', `/stores/${storeId}`)).toMatchObject({
      name: 'Mailbox triage 2',
      model: { ...model, model: 'text-embedding-3-small' },
    });
    const { llm, find } = Object.fromEntries(
      (await draftOf(api, workflowId)).nodes.map(({ id, config }) => [id, config]),
    );
    expect([folder, llm, find.stores]).toEqual(['Mailbox triage 2', model, ['Mailbox triage 2']]);
  });

  it('makes nothing when it is refused', async () => {
    const { api } = suite;
    await api.ok('PUT', '/credentials/TOKEN', { type: 'secret', value: 'not a mail account' });
    const everything = () => Promise.all([api.ok('GET', '/workflows'), api.ok('GET', '/stores')]);
    const before = await everything();
    const wrong = [
      ['support-agent', 'shop', 'shop.example.com'],
      ['support-agent', 'shop', 'https://example.com/{{ begin.message }}'],
      ['support-agent', 'constructor', 'x'],
      ['support-agent', 'shopKey', 'NONE'],
      ['mailbox-triage', 'mailbox', 'TOKEN'],
    ];
    for (const [template, name, answer] of wrong) {
      const refused = await use({ template, answers: { [name]: answer } });
      expect(refused).toMatchObject(refusal(400, 'INVALID_REQUEST', { field: `answers.${name}` }));
    }
    expect(await use({ template: 'unknown' })).toMatchObject(refusal(404, 'NOT_FOUND'));
    expect(await use({ template: 'support-agent', embedder: { provider: 'ollama' } })).toMatchObject(
      refusal(422, 'CHECKS_FAILED'),
    );
    expect(await everything()).toEqual(before);
  });

  it('sets a cap only for someone who may, and gives anyone else a budget for each run', async () => {
    const { api } = suite;
    const { key } = await api.ok('POST', '/keys', { name: 'Editor', scopes: ['edit'] });
    async function bounds(client) {
      const { workflowId } = (await use({ template: 'lead-enrichment' }, client)).body;
      const cap = (await api.ok('GET', '/caps')).items.find(({ scope }) => scope === workflowId);
      return { cap: cap?.usd, budget: (await draftOf(api, workflowId)).budgetUsd };
    }
    expect(await bounds(api)).toEqual({ cap: 5 });
    expect(await bounds(suite.app.as({ authorization: `Bearer ${key}` }))).toEqual({ budget: 5 });
  });

  it('publishes no tool for someone who may not publish', async () => {
    const { api } = suite;
    await api.ok('PUT', '/credentials/SLACK', { type: 'secret', value: 'xoxb-not-a-real-token' });
    const { key } = await api.ok('POST', '/keys', { name: 'Drafts only', scopes: ['edit'] });
    const body = { template: 'research-report', answers: { slack: 'SLACK', channel: '#research' } };
    const published = async (client) =>
      (await api.ok('GET', `/workflows/${(await use(body, client)).body.toolId}`)).publishedVersion;
    expect([await published(api), await published(suite.app.as({ authorization: `Bearer ${key}` }))]).toEqual([
      1,
      null,
    ]);
  });
});
