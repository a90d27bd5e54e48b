import { runAiPrompt } from './ai/ai-prompt/run';
import { runHttp } from './connect/http/run';
import { runMcp } from './connect/mcp/run';
import { runCallWorkflow } from './logic/call-workflow/run';
import { runCondition } from './logic/condition/run';
import { runForEach } from './logic/for-each/run';
import { runMerge } from './logic/merge/run';
import { runRouter } from './logic/router/run';
import { runSwitch } from './logic/switch/run';
import { runWait } from './logic/wait/run';
import { runMessage } from './output/message/run';
import { runOutput } from './output/output/run';
import { runAskPerson } from './people/ask-person/run';
import { runCode } from './processing/code/run';
import { runSet } from './processing/set/run';
import type { Runner } from './runner';
import { runStart } from './trigger/start/run';

const all: Runner[] = [
  runStart,
  runAiPrompt,
  runCondition,
  runRouter,
  runSwitch,
  runMerge,
  runForEach,
  runWait,
  runCallWorkflow,
  runSet,
  runCode,
  runAskPerson,
  runHttp,
  runMcp,
  runMessage,
  runOutput,
];

export const runners = new Map(all.map(({ definition, run }) => [definition, run]));
