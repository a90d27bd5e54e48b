import { z } from 'zod';
import type { Message } from '@/lib/ai';
import type { Task } from '@/lib/engine/frame';
import { ancestorsOf } from '@/lib/graph/reach';
import { fieldOf } from '@/lib/json';
import { guardrail } from '@/lib/nodes/processing/guardrail/definition';
import { runGuardrail } from '@/lib/nodes/processing/guardrail/run';
import type { Branch, Step } from '@/lib/nodes/runner';

const conversation = z.array(z.object({ role: z.string(), content: z.string() }));

/** The text as the Guardrails before this step would hand it on. Undefined if one would block it. */
function guarded(content: string, isReply: boolean, task: Task, step: Step): string | undefined {
  let text = content;
  for (const node of ancestorsOf(task.node)) {
    if (node.definition !== guardrail || task.outputOf(node) === undefined) continue;
    // Settings that hold templates cannot be read again here, and then nothing gets past.
    const config = guardrail.config.safeParse({ ...node.source.config, text }).data;
    // The limit on length is for what people send, and would drop the agent's own longer replies.
    if (config && isReply) config.maxLength = undefined;
    const verdict = config && (runGuardrail.run(config, step) as Branch);
    if (verdict?.port !== 'pass') return undefined;
    text = String(fieldOf(verdict.output, 'text'));
  }
  return text;
}

/**
 * What came before `message` in the input's `messages`. The caller sends the whole conversation again each time,
 * so it passes the Guardrails again too. A turn that one blocks is left out with its reply.
 */
export function givenHistory(task: Task, step: Step): Message[] {
  const given = fieldOf(task.workflowInput, 'messages');
  const spoken = (given === undefined ? [] : (conversation.safeParse(given).data ?? [])).filter(
    ({ role }) => role === 'user' || role === 'assistant',
  );
  if (spoken.pop()?.content !== fieldOf(task.workflowInput, 'message')) return [];

  const history: Message[] = [];
  let isAsked = false;
  for (const { role, content } of spoken) {
    // Providers refuse an empty message, and some a conversation that begins with a reply.
    const text = guarded(content, role !== 'user', task, step)?.trim();
    if (role === 'user') isAsked = !!text;
    if (text && isAsked)
      history.push({ role: role === 'user' ? role : 'assistant', content: [{ type: 'text', text }] });
  }
  return history;
}
