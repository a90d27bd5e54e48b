import type { Catalogue, NodeDefinition } from '@/lib/graph/node';
import { aiModel } from './ai/ai-model/definition';
import { aiPrompt } from './ai/ai-prompt/definition';
import { http } from './connect/http/definition';
import { mcp } from './connect/mcp/definition';
import { callWorkflow } from './logic/call-workflow/definition';
import { condition } from './logic/condition/definition';
import { forEach } from './logic/for-each/definition';
import { merge } from './logic/merge/definition';
import { router } from './logic/router/definition';
import { switchNode } from './logic/switch/definition';
import { wait } from './logic/wait/definition';
import { message } from './output/message/definition';
import { output } from './output/output/definition';
import { askPerson } from './people/ask-person/definition';
import { code } from './processing/code/definition';
import { set } from './processing/set/definition';
import { start } from './trigger/start/definition';

const definitions: NodeDefinition[] = [
  start,
  aiModel,
  aiPrompt,
  condition,
  router,
  switchNode,
  merge,
  forEach,
  wait,
  callWorkflow,
  set,
  code,
  askPerson,
  http,
  mcp,
  message,
  output,
];

/** Every node type, in the palette's order. */
export const catalogue: Catalogue = new Map(definitions.map((definition) => [definition.type, definition]));
