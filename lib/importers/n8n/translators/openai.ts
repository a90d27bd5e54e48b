import type { JsonObject } from '@/lib/json';
import type { ForeignModel } from '../../models';
import type { Shape } from '../shape';
import type { Step, Translator } from '../step';
import { fixed, lacks, objectAt, piecesOf, rowsAt } from '../values';
import { modelOf } from './models';

const ownModel = (step: Step, name: unknown, defaults: JsonObject = {}) =>
  modelOf(step, 'openai', name, { ...defaults, ...objectAt(step.parameters.options) });

function conversationOf(step: Step, rows: JsonObject[]) {
  const said = (role: string) =>
    rows.filter((row) => fixed(row.role, 'user') === role).map(({ content }) => step.read.text(content));
  const [system, user] = [said('system'), said('user')];
  if (system.length + user.length < rows.length) throw lacks("example messages of the assistant's");
  if (user.length > 1 || system.length > 1) step.remark('Its messages of one role are sent as one.');
  if (user.length === 0) step.remark('It has only a system message, which is sent as the prompt.');
  return user.length > 0
    ? { prompt: user.join('\n\n'), system: system.join('\n\n') || undefined }
    : { prompt: system.join('\n\n') };
}

function chat(step: Step, rows: JsonObject[], model: ForeignModel, json: boolean): Shape {
  const id = step.ask('ai-prompt', { ...conversationOf(step, rows), json: json || undefined }, model);
  const message = { role: '"assistant"', content: `${id}.${json ? 'replyJson' : 'reply'}` };
  return { index: '0', message, finish_reason: `${id}.finishReason` };
}

const whole = (choice: Shape): Shape => ({ choices: [choice], id: null, model: null, created: null, usage: null });

const current: Translator = (step) => {
  const { resource, operation, modelId, model, messages, jsonOutput, simplify, text, inputType, imageUrls } =
    step.parameters;
  const what = `${fixed(resource, 'text')} ${fixed(operation, 'message')}`;
  step.each();
  if (what === 'text message' && step.attached('ai_tool').length === 0) {
    const choice = chat(step, rowsAt(messages, 'values'), ownModel(step, modelId ?? model), fixed(jsonOutput, false));
    return step.one(simplify === false ? whole(choice) : choice);
  }
  if (what !== 'image analyze') throw lacks(`OpenAI's "${what}" as it is set here`);
  if (fixed(inputType, 'url') !== 'url') throw lacks("n8n's binary data");
  if (piecesOf(imageUrls).some((piece, at) => at % 2 === 0 && piece.includes(',')))
    throw lacks('several images in one question');
  const settings = ownModel(step, modelId ?? 'gpt-4o', { maxTokens: 300 });
  const id = step.ask(
    'look-at-image',
    { image: step.read.text(imageUrls), prompt: step.read.text(text ?? "What's in this image?") },
    settings,
  );
  return step.one(simplify === false ? whole({ message: { content: `${id}.reply` } }) : { content: `${id}.reply` });
};

const older: Translator = (step) => {
  const { resource, operation, model, chatModel, prompt, simplifyOutput } = step.parameters;
  const what = `${fixed(resource, 'text')} ${fixed(operation, 'complete')}`;
  if (simplifyOutput === false || !/^(chat|text) complete$/.test(what))
    throw lacks(`OpenAI's "${what}" as it is set here`);
  step.each();
  if (what === 'chat complete')
    return step.one(
      chat(step, rowsAt(prompt, 'messages'), ownModel(step, chatModel ?? model ?? 'gpt-3.5-turbo'), false),
    );
  step.remark('It used a model that completes text. Here it needs a chat model, so check the one that is wired in.');
  const id = step.ask('ai-prompt', { prompt: step.read.text(prompt) }, ownModel(step, 'gpt-3.5-turbo'));
  return step.one({ text: `${id}.reply.trim()`, index: '0', finish_reason: `${id}.finishReason` });
};

export const OPENAI: Record<string, Translator> = { 'lc.openAi': current, openAi: older };
