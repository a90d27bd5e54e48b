import { expect, test } from 'vitest';
import { line, withModel } from '../support/flows';
import { check } from '../support/simulation';
import { blocks } from './manual';

const examples = (page) => blocks(`docs/${page}.md`, 'json').map((text) => JSON.parse(text));

test('the examples of a workflow and of nodes pass their checks', () => {
  const [agent, model] = examples('agents');
  const files = [
    ...examples('reference/workflow-file'),
    withModel(agent, model.config),
    withModel(examples('knowledge')[0], { model: 'nomic-embed-text' }),
    line(examples('reference/connectors')),
  ];
  expect(files.map((file) => check(file).problems)).toEqual([[], [], [], []]);
});
