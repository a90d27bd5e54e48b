import { type Caller, chat, type Message, type ModelConfig } from '@/lib/ai';
import { MillraceError } from '@/lib/errors';
import { REMOVED } from '@/lib/graph/secrets';
import { replaceWithin } from '@/lib/graph/secrets/text';
import { LIMITS } from '@/lib/limits';
import type { WorkspaceServices } from '..';
import type { Means } from '../models';
import { judge, type Setting } from './judge';
import { instructions, type Resources, repairRequest } from './prompt';
import type { DraftEvent, DraftOutcome, DraftRequest, DraftUsage } from './schema';

type Workspace = Pick<WorkspaceServices, 'models' | 'workflows' | 'variables' | 'vault'>;

interface Watcher {
  signal: AbortSignal;
  report(event: DraftEvent): void;
}

/** More would bury the first, which often cause the rest. */
const MOST_FAULTS = 12;

const said = (text: string): Message => ({ role: 'user', content: [{ type: 'text', text }] });

async function resourcesOf({ workflows, variables, vault }: Workspace): Promise<Resources> {
  const [all, variable, credential] = await Promise.all([workflows.list(), variables.list(), vault.list()]);
  return {
    workflow: all.filter(({ publishedVersion }) => publishedVersion !== null),
    variable: variable.map(({ name }) => name),
    credential: credential.map(({ name }) => name),
  };
}

/** Reports each further node as the model writes it. */
function watching(caller: Caller, { signal, report }: Watcher): Caller {
  let [unread, nodes] = ['', 0];
  const stream: Caller['stream'] = (channel, text) => {
    if (channel === 'reasoning') return;
    const parts = (unread + text).split('"id"');
    unread = parts.at(-1)?.slice(-3) ?? '';
    nodes += parts.length - 1;
    if (parts.length > 1) report({ type: 'writing', nodes });
  };
  return { ...caller, signal, listening: true, stream };
}

async function converse(
  prompt: string,
  setting: Setting,
  model: ModelConfig,
  caller: Caller,
  watcher: Watcher,
): Promise<DraftOutcome> {
  const safe = (text: string) => caller.mask(replaceWithin(text, 'prose', () => REMOVED));
  const system = instructions(setting.resources, setting.forAgent);
  const wish = said(safe(prompt));
  const mostCalls = LIMITS.draftingCalls;
  let messages = [wish];
  let usage: DraftUsage = { totalTokens: 0, costUsd: 0 };
  let faults: string[] = [];
  try {
    for (let call = 1; call <= mostCalls; call++) {
      watcher.report({ type: 'asking', call, mostCalls, faults, usage });
      const budget = { budgetTokens: LIMITS.draftingTokens };
      const answer = await chat(model, { system, messages, json: {} }, budget, watching(caller, watcher));
      const { totalTokens, costUsd } = answer.usage;
      usage = {
        totalTokens: usage.totalTokens + totalTokens,
        costUsd: usage.costUsd === null || costUsd === null ? null : usage.costUsd + costUsd,
      };
      const verdict = judge(caller.mask(answer.reply), setting);
      if (verdict.file) return { type: 'drafted', file: verdict.file, usage };
      faults = verdict.faults.slice(0, MOST_FAULTS).map(safe);
      // Earlier drafts are dropped, so that a repair costs no more than the one before it.
      messages = [wish, ...(answer.reply.trim() ? [answer.message] : []), said(repairRequest(faults))];
    }
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
    return { type: 'failed', error: { code: error.code, message: caller.mask(error.message) }, faults: [], usage };
  }
  const message = `The model's draft still failed its checks after ${mostCalls} tries. Say it more simply, or choose a stronger default model.`;
  return { type: 'failed', error: { code: 'DRAFT_FAILED', message }, faults, usage };
}

/** Turns a sentence into a workflow file with the default model. It stores nothing but the calls in the ledger. */
export async function draftWorkflow(
  workspace: Workspace,
  { prompt, forAgent }: DraftRequest,
  means: Means,
  watcher: Watcher,
): Promise<DraftOutcome> {
  const { model } = await workspace.models.getDefault();
  if (!model) {
    throw new MillraceError(
      'NO_DEFAULT_MODEL',
      "Drafting uses the workspace's default model, and there is none. Set one first.",
    );
  }
  const setting = { model, forAgent, resources: await resourcesOf(workspace) };
  return workspace.models.use(model, 'drafting', means, (resolved, caller) =>
    converse(prompt, setting, resolved, caller, watcher),
  );
}
