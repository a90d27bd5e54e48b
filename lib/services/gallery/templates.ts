import { hasCode, notFound } from '@/lib/errors';
import { embedderBeside, LOCAL_CHAT } from '@/lib/gallery/models';
import { drawTemplate, TEMPLATES } from '@/lib/gallery/templates';
import { newId } from '@/lib/platform/ids';
import type { Right } from '@/lib/rights';
import type { WorkspaceServices } from '..';
import { storeInput } from '../knowledge/schema';
import { checkedAnswers } from './answers';
import type { TemplateUse, UsedTemplate } from './schema';

interface User {
  workspace: WorkspaceServices;
  actor: string;
  rights: readonly Right[];
}

export const listTemplates = () =>
  TEMPLATES.map(({ id, title, summary, needs, next }) => ({ id, title, summary, needs, next }));

/** A store that exists is never taken over, since a template may tell the public what its store holds. */
async function freeName({ workflows, knowledge }: WorkspaceServices, title: string): Promise<string> {
  const [inUse, archived, stores] = await Promise.all([
    workflows.list(),
    workflows.list(true),
    knowledge.stores.list(),
  ]);
  const taken = new Set([...[...inUse, ...archived].map(({ folder }) => folder), ...stores.map(({ name }) => name)]);
  let name = title;
  for (let count = 2; taken.has(name); count++) name = `${title} ${count}`;
  return name;
}

/** Makes the template's drafts in a new folder, with its store and its cap. A refusal makes nothing. */
export async function applyTemplate({ workspace, actor, rights }: User, use: TemplateUse): Promise<UsedTemplate> {
  const { workflows, knowledge, versions, caps } = workspace;
  const template = TEMPLATES.find(({ id }) => id === use.template);
  if (!template) throw notFound('template');
  const answers = checkedAnswers(template, use.answers, await workspace.vault.list());
  const model = (await workspace.models.getDefault()).model ?? LOCAL_CHAT;
  const folder = await freeName(workspace, template.title);
  const [workflowId, toolId] = [newId('wf'), newId('wf')];
  const { main, tool } = drawTemplate(template, { answers, model, folder, toolId });
  // Someone who may not set caps could not raise this one either, so they get a budget for each run, which is theirs to edit.
  const capUsd = rights.includes('manage') ? template.capUsd : undefined;
  if (template.capUsd && !capUsd) main.budgetUsd = template.capUsd;

  const wanted = { name: folder, description: template.store, model: use.embedder ?? embedderBeside(model) };
  const store = template.store
    ? await knowledge.stores.create(storeInput.parse(wanted), workspace.outbound)
    : undefined;
  try {
    await workflows.createTogether({ ...(tool && { [toolId]: tool }), [workflowId]: main }, folder);
  } catch (error) {
    if (store) await knowledge.stores.remove(store.id);
    throw error;
  }
  if (capUsd) await caps.set('workflow', workflowId, { usd: capUsd, tokens: null });
  if (tool && rights.includes('publish')) {
    await versions.publish(toolId, actor).catch((error) => {
      if (!hasCode(error, 'CHECKS_FAILED')) throw error;
    });
  }
  return { workflowId, toolId: tool ? toolId : null, storeId: store?.id ?? null, folder };
}
