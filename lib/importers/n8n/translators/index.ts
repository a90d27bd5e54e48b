import { fieldOf } from '@/lib/json';
import type { SourceNode } from '../document';
import type { Translator } from '../step';
import { lacks } from '../values';
import { AI } from './ai';
import { code } from './code';
import { CONNECTORS } from './connectors';
import { DATA } from './data';
import { FLOW } from './flow';
import { httpRequest } from './http';
import { OPENAI } from './openai';
import { respond } from './respond';
import { TRIGGERS } from './triggers';

const TRANSLATORS: Record<string, Translator> = {
  ...TRIGGERS,
  ...FLOW,
  ...DATA,
  ...AI,
  ...OPENAI,
  ...CONNECTORS,
  code,
  httpRequest,
  respondToWebhook: respond,
};

/** The last version of each type that was checked against n8n. Any other has only had version 1 and its revisions. */
const NEWEST: Record<string, number> = {
  set: 3.5,
  if: 2.3,
  filter: 2.3,
  switch: 3.4,
  merge: 3.2,
  splitInBatches: 3,
  code: 2,
  httpRequest: 4.5,
  webhook: 2.1,
  formTrigger: 2.6,
  googleSheets: 4.7,
  emailSend: 2.1,
  slack: 2.4,
  openAi: 1.1,
  'lc.agent': 3.1,
  'lc.openAi': 1.8,
};

export const isTrigger = ({ kind }: SourceNode) =>
  Object.hasOwn(TRIGGERS, kind) || /Trigger$|^(cron|interval|emailReadImap)$/.test(kind);

/** `isFirst` says that nothing leads to the node, without which a trigger has no translation. */
export function translatorOf(node: SourceNode, isFirst: boolean): Translator {
  const translator = fieldOf(TRANSLATORS, node.kind) as Translator | undefined;
  if (!translator || (isTrigger(node) && !isFirst)) throw lacks(`n8n's "${node.kind}"`);
  if (node.typeVersion > (NEWEST[node.kind] ?? 1.9)) throw lacks(`version ${node.typeVersion} of this node`);
  return translator;
}
