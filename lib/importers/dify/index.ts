import { z } from 'zod';
import { fieldOf } from '@/lib/json';
import { damaged, type Format, shaped } from '../format';
import { Translation } from '../translation';
import { Builder } from './builder';
import { about, workflow as workflowShape } from './document';
import { graphOf, isTrigger } from './graph';
import { notesOf } from './notes';
import { asWorkflow } from './plain-apps';
import { Scope } from './scope';
import { addStart } from './start';

const PLAIN_MODES = ['chat', 'agent-chat', 'completion'];

const FEATURES = [
  [
    'sensitive_word_avoidance',
    'Content moderation was on, and is not carried over. Add a Guardrail or an AI Eval node.',
  ],
  ['speech_to_text', 'Speech to text was on, and is not carried over. Add an AI Transcribe node.'],
  ['text_to_speech', 'Text to speech was on, and is not carried over. Add an AI Speak node.'],
  ['suggested_questions_after_answer', 'Follow-up questions are not suggested here.'],
  ['annotation_reply', 'Annotated replies were on, and are not carried over. Put them in a store.'],
] as const;

export const dify: Format = {
  source: 'Dify',
  title: 'a Dify app',
  recognises: (document) =>
    fieldOf(document, 'kind') === 'app' || fieldOf(fieldOf(document, 'app'), 'mode') !== undefined,
  convert(document, surroundings) {
    const { name, description, mode } = shaped(about, document).app;
    const isChat = mode.endsWith('chat');
    const written = PLAIN_MODES.includes(mode) ? asWorkflow(document, isChat) : document;
    const { workflow } = shaped(z.object({ workflow: workflowShape }), written);
    const { order, strayEdges } = graphOf(workflow.graph);
    if (!order.some(isTrigger)) throw damaged('The app has no Start node. Export the file again.');

    const made = new Translation(name, surroundings);
    const scope = new Scope(made, workflow, isChat);
    addStart(order, scope, name);
    new Builder(scope).build(order, scope.addEnvironment());

    if (strayEdges > 0) made.remark(undefined, `Edges that join no two nodes are left out: ${strayEdges}.`);
    if (scope.conversation.size > 0)
      made.remark(undefined, `Conversation variables are kept in the Key-Value Store, under ${scope.keyPrefix}/.`);
    for (const [feature, remark] of FEATURES) if (workflow.features[feature].enabled) made.remark(undefined, remark);
    return made.finish({ description, ...notesOf(workflow.graph.nodes, made) });
  },
};
