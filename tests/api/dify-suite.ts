import type { WorkflowNode } from '@/lib/graph/workflow';
import type { Fresh } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { useApp } from './suite';

type Said = { role: string; content: string }[];

/** A model that replies as the script says, and keeps each conversation that it was sent as `role: text` lines. */
export async function scripted(reply: (last: string, all: Said) => string = (last) => `<${last}>`) {
  const heard: string[][] = [];
  const model = await fakeCompletions(({ messages }) => {
    const said = messages as Said;
    heard.push(said.map(({ role, content }) => `${role}: ${content}`));
    return { say: reply(said.at(-1)?.content ?? '', said) };
  });
  return { ...model, heard };
}

export function useImports(fresh: Fresh) {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  /** Imports, fills in what a user would, and publishes. */
  async function bring(yaml: string | Buffer, model?: { config: object }, edit = (node: WorkflowNode) => node) {
    const { api } = suite;
    const form = new FormData();
    form.set('file', new File([yaml as string], 'app.yml'));
    const imported = await api.ok('POST', '/imports', form);
    const { file } = await api.ok('GET', `/workflows/${imported.workflowId}`);
    const nodes = file.nodes.map((node: WorkflowNode) =>
      node.type === 'ai-model' ? { ...node, config: { ...node.config, ...model?.config } } : edit(node),
    );
    const id = await api.publish({ ...file, nodes });
    async function run(input = {}) {
      const { output, error } = await api.run(id, input);
      return error ?? output;
    }
    const say = async (message: string, sessionId = 'one') => (await run({ message, sessionId })).text;
    return { id, file, report: imported.report, run, say };
  }
  return { suite, bring };
}
