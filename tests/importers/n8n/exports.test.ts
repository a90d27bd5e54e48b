import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { compile } from '@/lib/graph/compile';
import { catalogue } from '@/lib/nodes/catalogue';
import { callsOnce } from '../../support/agent';
import { describeOnSqlite } from '../../support/database';
import { fakeCompletions } from '../../support/fake-completions';
import { fakeSheets } from '../../support/fake-sheets';
import { sendJson, serve } from '../../support/loopback';
import { useImports } from './imports';

const FOLDER = '../shared/data/workflows/n8n';
const read = (name) => JSON.parse(readFileSync(`${FOLDER}/${name}`, 'utf8'));
const onHost = ({ url }, server) => ({ url: url.replace(/^https:\/\/[^/]+/, server.url), credential: undefined });

describe.skipIf(!existsSync(FOLDER))(`n8n's real exports, which need ${FOLDER}`, () => {
  describeOnSqlite('against mocks', (fresh) => {
    const { suite, bring } = useImports(fresh);

    it('pass the checks, but for placeholders and the keys of models', async () => {
      for (const name of readdirSync(FOLDER).filter((file) => file.endsWith('.json'))) {
        const { problems } = compile((await bring(read(name))).file, catalogue);
        expect(
          problems.filter(({ code, field }) => code !== 'NOT_TRANSLATED' && field !== 'apiKey'),
          name,
        ).toEqual([]);
      }
    });

    it('a feedback form is classified, and appended to a sheet', async () => {
      const header = [
        'Timestamp',
        'Category',
        'Customer Feedback',
        'Customer Name',
        'Customer contact',
        'Entered by',
        'Sentiment',
      ];
      const book = { Feedback: [header] };
      const [google, model] = [await fakeSheets(book), await fakeCompletions(() => ({ say: 'Positive' }))];
      await suite.api.ok('PUT', '/credentials/GOOGLE', google.credential);
      const sheet = { credential: 'GOOGLE', baseUrl: google.url, spreadsheet: 'book' };
      const { run } = await bring(
        read('10.json'),
        (type) => ({ 'ai-model': model.config, 'google-sheets': sheet })[type],
      );
      await run({ name: 'Kim', what_is_your_feedback_about: 'Product', your_feedback: 'It is good' });
      expect(model.requests[0].messages.at(-1).content).toMatch(/feedback: It is good$/);
      const [time, category, feedback, name, , enteredBy, sentiment] = book.Feedback[1];
      expect([category, feedback, name, enteredBy, sentiment]).toEqual([
        'Product',
        'It is good',
        'Kim',
        'Form',
        'Positive',
      ]);
      expect(Date.parse(time)).not.toBeNaN();
    });

    it('a weather agent finds a city, and asks for its forecast', async () => {
      const service = await serve((_, response) => sendJson(response, { temperature: 21 }));
      const model = await callsOnce(
        ['A_tool_for_inputting_the_city_and_obtaining_geolocation', { name: 'São Paulo' }],
        [
          'A_tool_to_get_the_weather_forecast_based_on_geolocation',
          { latitude: -23.5, longitude: -46.6, forecast_days: 7 },
        ],
      );
      const { run } = await bring(read('16.json'), (type, config) =>
        type === 'http' ? onHost(config, service) : { 'ai-model': model.config }[type],
      );
      expect((await run({ message: 'Weather?', sessionId: 's' })).output.reply).toContain('"temperature":21');
      expect(service.calls.map(({ url }) => decodeURIComponent(url))).toEqual([
        '/v1/search?name=São Paulo&count=1&format=json',
        '/v1/forecast?latitude=-23.5&longitude=-46.6&daily=temperature_2m_max,precipitation_sum&timezone=GMT&forecast_days=7',
      ]);
    });

    it('a movie agent saves a favourite through another workflow', async () => {
      const model = await callsOnce(['insertFavorites', { input: 'Up' }]);
      const saver = await suite.api.publish({ format: 1, name: 'Save', nodes: [{ id: 'begin', type: 'start' }] });
      const document = read('04.json');
      document.nodes.find(({ type }) => type.endsWith('mongoDbTool')).disabled = true;
      const { run } = await bring(
        document,
        (type) => ({ 'ai-model': model.config, 'call-workflow': { workflow: saver } })[type],
      );
      expect((await run({ message: 'Save Up', sessionId: 's' })).output.reply).toBe('GOT:{"query":"Up"}');
      expect(model.requests[0].messages.at(-1).content).toContain('Save Up');
    });

    it('a video assistant routes each command to its own request', async () => {
      const service = await serve((_, response) => sendJson(response, { items: [{ id: 'c' }] }));
      const model = await fakeCompletions(() => ({ say: 'A cat' }));
      const document = read('02.json');
      document.nodes.find(({ name }) => name === 'Edit Fields').disabled = true;
      // Its tools call the workflow itself, which is not published yet.
      const other = await suite.api.publish({ format: 1, name: 'Other', nodes: [{ id: 'begin', type: 'start' }] });
      const { run } = await bring(document, (type, config) =>
        type === 'http'
          ? onHost(config, service)
          : { 'ai-model': model.config, 'call-workflow': { workflow: other } }[type],
      );
      expect((await run({ command: 'get_channel_details', query: { handle: '@a' } })).output).toEqual({
        response: { items: [{ id: 'c' }] },
      });
      expect(service.calls.map(({ url }) => url)).toEqual(['/youtube/v3/channels?part=snippet&forHandle=%40a']);
      const query = { url: 'data:image/png;base64,iVBORw0KGgo=', prompt: 'What is it?' };
      expect((await run({ command: 'analyze_thumbnail', query })).output).toEqual({ response: { content: 'A cat' } });
    });
  });
});
