import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withModel } from '../support/flows';
import { check } from '../support/simulation';

const firstExample = (page) => JSON.parse(/```json\n(.*?)```/s.exec(readFileSync(`docs/${page}.md`, 'utf8'))[1]);

test('the examples of a workflow, an agent and a model pass their checks', () => {
  expect(check(firstExample('workflows')).problems).toEqual([]);
  expect(check(withModel(firstExample('agents'), firstExample('models').config)).problems).toEqual([]);
});
