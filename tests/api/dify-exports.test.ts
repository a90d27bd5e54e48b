import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { compile } from '@/lib/graph/compile';
import { importWorkflow } from '@/lib/importers';
import { catalogue } from '@/lib/nodes/catalogue';
import { fakeEmbedder } from '../knowledge/fake-embedder';
import { inserting } from '../knowledge/stores';
import { describeOnSqlite } from '../support/database';
import { sendJson, serve } from '../support/loopback';
import { scripted, useImports } from './dify-suite';

const FOLDER = resolve('../shared/data/workflows/dify');
const read = (name) => readFileSync(resolve(FOLDER, name));

/** The prompts of an export's LLM nodes, straight from its YAML, with each variable filled in by its last name. */
function promptsOf(name, values) {
  const { nodes } = parse(String(read(name))).workflow.graph;
  const fill = (text) => text.replace(/\{\{#(?:\w+\.)?(\w+)#\}\}/g, (_, variable) => values[variable]);
  return nodes.flatMap(({ data }) =>
    data.type === 'llm' ? [data.prompt_template.map(({ role, text }) => `${role}: ${fill(text)}`)] : [],
  );
}

describe.skipIf(!existsSync(FOLDER))('real Dify exports, if ../shared has them', () => {
  it('pass Checks, but for placeholders and for what a remark says to fill in', () => {
    for (const name of readdirSync(FOLDER).filter((file) => file.endsWith('.yml'))) {
      const { file, report } = importWorkflow(read(name), { catalogue, defaultModel: null, credentials: new Set() });
      const isNamed = ({ node, code, message }) =>
        code === 'NOT_TRANSLATED'
          ? report.unsupported.some((entry) => entry.node === node)
          : report.remarks.some((remark) => remark.node === node && remark.text.includes(/"[^"]+"/.exec(message)?.[0]));
      expect(
        compile(file, catalogue).problems.filter((problem) => !isNamed(problem)),
        name,
      ).toEqual([]);
    }
  });

  describeOnSqlite('against mocks', (fresh) => {
    const { suite, bring } = useImports(fresh);

    it('a chat remembers its conversation', async () => {
      const model = await scripted();
      const { say } = await bring(read('02.yml'), model);
      expect([await say('a'), await say('b')]).toEqual(['<a>', '<b>']);
      expect(model.heard[1]).toEqual([...promptsOf('02.yml', {})[0], 'user: a', 'assistant: <a>', 'user: b']);
    });

    it('a poster is drawn by an API, with the key from the vault, and its address is extracted', async () => {
      const [model, api] = [
        await scripted(() => '{"image_url": "p.png"}'),
        await serve((_, response) => sendJson(response, { url: 'p.png' })),
      ];
      const yaml = String(read('08.yml')).replace(/url: https:\/\/\S+/, `url: ${api.url}`);
      const { run } = await bring(yaml, model);
      expect(await run({ author: 'Ann', body_text: 'One\nTwo' })).toEqual({ image_url: 'p.png' });
      const [{ headers, text }] = api.calls;
      expect(yaml).toContain(`api_key: ${headers['x-api-key']}`);
      expect(JSON.parse(text).texts.slice(0, 2)).toMatchObject([{ text: 'Ann' }, { text: 'One\nTwo' }]);
      expect(model.heard[0].at(-1)).toContain('p.png');
    });

    it.each([
      ['', 1],
      ['Peru', 2],
    ])('a translation for the country "%s" is reviewed on its branch, and mended', async (country, branch) => {
      const model = await scripted(() => 'Said');
      const input = { source_lang: 'English', target_lang: 'Spanish', source_text: 'The mill', country };
      expect(await (await bring(read('13.yml'), model)).run(input)).toEqual({ output: 'Said' });
      const prompts = promptsOf('13.yml', { ...input, text: 'Said', output: 'Said' });
      expect(model.heard).toEqual([prompts[0], [prompts[branch][0].replace('system', 'user')], prompts[3]]);
    });

    it('a question is tidied, classified, looked up and answered', async () => {
      const model = await scripted((_, [{ content }]) => (content.startsWith('Classify') ? '使用帮助' : 'Said'));
      await suite.api.runOnce(inserting((await fakeEmbedder()).config), {
        documents: [{ source: 'a', text: 'Hold the button' }],
      });
      const withStore = (node) =>
        node.type === 'search' ? { ...node, config: { ...node.config, stores: ['docs'] } } : node;
      const { run } = await bring(read('19.yml'), model, withStore);
      expect(await run({ query: 'Which button?' })).toEqual({ output: 'Said' });
      const prompts = (context) =>
        promptsOf('19.yml', { query: 'Which button?', text: 'Said', output: 'Said', context });
      expect(model.heard.toSpliced(1, 1)).toEqual([prompts('')[0], prompts('Hold the button')[2], prompts('Said')[3]]);
    });
  });
});
