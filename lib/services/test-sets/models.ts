import { MillraceError } from '@/lib/errors';
import { chatModelsOf } from '@/lib/graph/chat-models';
import type { WorkflowFile, WorkflowNode } from '@/lib/graph/workflow';
import type { JsonObject } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';

/** Each node keeps how its model is to answer, and loses which one it is, its price and its fallbacks. */
export function withChatModel(file: WorkflowFile, model: JsonObject): WorkflowFile {
  const swapped = new Set(chatModelsOf(file, catalogue));
  if (swapped.size === 0) throw new MillraceError('INVALID_REQUEST', 'model: This workflow uses no chat model.');
  const swap = ({ config: { temperature, maxTokens }, ...node }: WorkflowNode) => ({
    ...node,
    config: { temperature, maxTokens, ...model },
  });
  return { ...file, nodes: file.nodes.map((node) => (swapped.has(node) ? swap(node) : node)) };
}

/** A rubric is judged by an AI Eval node in a run of its own, which is journalled, metered and capped like any. */
export function judgeWorkflow(model: JsonObject): WorkflowFile {
  return {
    format: 1,
    name: 'Rubric of a test case',
    description: '',
    nodes: [
      { id: 'begin', type: 'start', config: {} },
      { id: 'model', type: 'ai-model', config: model },
      {
        id: 'judge',
        type: 'ai-eval',
        config: { text: '{{ begin.answer }}', rubric: '{{ begin.rubric }}' },
        onError: { retries: 2 },
      },
    ],
    edges: [
      { from: 'begin', to: 'judge' },
      { from: 'model', to: 'judge', slot: 'model' },
    ],
  };
}
