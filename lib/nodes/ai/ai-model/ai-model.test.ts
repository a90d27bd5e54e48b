import { expect, it } from 'vitest';
import { aiModel } from './definition';

const check = (config: object) => aiModel.check?.({ provider: 'openai', model: 'm', ...config });

it('warns of a key that is written out, without repeating it', () => {
  const findings = check({
    apiKey: 'sk-written',
    models: ['n', { provider: 'anthropic', model: 'o', apiKey: 'sk-too' }],
  });
  const warning = { code: 'LITERAL_SECRET', blocking: false };
  expect(findings).toMatchObject(['apiKey', 'models'].map((field) => ({ ...warning, field })));
  expect(JSON.stringify(findings)).not.toContain('sk-');
  expect(check({ apiKey: '${credential.OPENAI}' })).toEqual([]);
});

it('asks for what its provider needs', () => {
  expect(check({})).toMatchObject([{ code: 'MISSING_PARAMETER', field: 'apiKey' }]);
  expect(check({ provider: 'generic-url' })).toMatchObject([{ code: 'MISSING_PARAMETER', field: 'baseUrl' }]);
  expect(check({ provider: 'ollama' })).toEqual([]);
});
