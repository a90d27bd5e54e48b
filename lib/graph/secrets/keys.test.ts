import { expect, test } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { typedKeys } from './keys';

const KEY = 'plum-Harbour-9417';
const ISSUED = `AIza${'x1'.repeat(17)}`;
const keysOf = (type, config) => typedKeys({ definition: catalogue.get(type), source: { id: 'a', type, config } });

test.each([
  ['ai-model', { apiKey: ` ${KEY} ` }],
  ['ai-model', { models: ['small', { provider: 'openai', model: 'gpt-4o-2024-08-06', apiKey: KEY }] }],
  ['web-search', { apiKey: KEY }],
  ['mcp', { bearer: KEY }],
  ['mcp', { env: { TRACKER_TOKEN: KEY, PROJECT: 'harbour-2031-north' } }],
  ['http', { headers: { Authorization: `Bearer ${KEY}` } }],
  ['http', { headers: { Authorization: `Token {{ $json.user }}:${KEY}` } }],
  ['http', { headers: { 'Ocp-Apim-Subscription-Key': KEY } }],
  ['http', { url: `https://ann:${KEY}@example.com/{{ $json.path }}` }],
  ['http', { url: `https://example.com/?q={{ $json.q }}&api_key=${KEY}` }],
  ['http', { body: { login: { client_secret: KEY } } }],
  ['http', { body: `{"accessToken": "${KEY}"}` }],
  ['http', { body: `password=${KEY}&user=ann` }],
])('a key is found in %s %j', (type, config) => {
  expect(keysOf(type, config)).toEqual([KEY]);
});

test('a parameter of uncertain name holds a key if its value has the shape of one', () => {
  expect(keysOf('http', { url: `https://example.com/?key=${ISSUED}` })).toEqual([ISSUED]);
});

test('keys are found among cookies, and in an expression that chooses one', () => {
  expect(keysOf('http', { headers: { Cookie: `session=${KEY}; zone=America/New_York` } }).slice(1)).toEqual([KEY]);
  const [live, trial] = [`sk_live_${'a1'.repeat(12)}`, `sk_test_${'b2'.repeat(12)}`];
  const Authorization = `Bearer {{ $json.live ? '${live}' : '${trial}' }}`;
  expect(keysOf('http', { headers: { Authorization } })).toEqual([live, trial]);
});

test.each([
  ['http', { body: { authorization_id: KEY, secret_name: KEY, credential_type: KEY, api_key_id: KEY } }],
  ['http', { url: `https://example.com/?password_reset_url=${KEY}&authorization=${KEY}` }],
  ['mcp', { env: { PWD: '/srv/projects/site', GOOGLE_APPLICATION_CREDENTIALS: '/srv/keys/service-2031.json' } }],
  ['set', { values: { token: KEY, password: KEY } }],
  ['ai-model', { apiKey: 'not-needed' }],
  ['ai-model', { apiKey: '${credential.OPENAI_KEY_2031}' }],
  ['http', { headers: { Authorization: 'Bearer {{ login.body.token }}' } }],
  ['http', { headers: { 'Idempotency-Key': KEY, 'X-Tenant': KEY } }],
  ['http', { url: `https://example.com/sk-hynix-results-of-2031?key=${KEY}&token=${KEY}&pageToken=${KEY}` }],
  ['http', { body: { key: KEY, text: 'Basic plan-2031' } }],
])('what may be meant as data is no key: %s %j', (type, config) => {
  expect(keysOf(type, config)).toEqual([]);
});
