import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4Content,
  LanguageModelV4GenerateResult,
  LanguageModelV4StreamPart,
} from '@ai-sdk/provider';
import { UnansweredError } from '@/lib/errors';
import { EVENT_STREAM } from './providers/transport';
import { OPEN, ThinkSplitter } from './thinking';
import type { Emit } from './types';

type Block = Extract<LanguageModelV4Content, { type: 'text' | 'reasoning' }>;

export type TakePart = (part: LanguageModelV4StreamPart) => void;

/** A model may give the first parts of its reply to `early`, before it resolves to the stream of the rest. */
export type StreamOptions = LanguageModelV4CallOptions & { early?: TakePart };

export function cutShort(): UnansweredError {
  return new UnansweredError('CONNECTION_LOST', 'The reply broke off before its end.');
}

/** Asks for a stream, shows it as it comes, and gathers it into what a plain call would have returned. */
export async function gather(
  model: LanguageModelV4,
  options: LanguageModelV4CallOptions,
  emit: Emit,
  beginsReasoning: (firstPiece: string) => boolean,
): Promise<LanguageModelV4GenerateResult> {
  const content: LanguageModelV4Content[] = [];
  const open = new Map<string, Block>();
  const splitter = new ThinkSplitter(emit);
  let mayBeReasoning = true;
  let warnings: LanguageModelV4GenerateResult['warnings'] = [];
  let finish: Extract<LanguageModelV4StreamPart, { type: 'finish' }> | undefined;

  function block(type: Block['type'], { id, providerMetadata }: { id: string } & Pick<Block, 'providerMetadata'>) {
    let found = open.get(type + id);
    if (!found) {
      found = { type, text: '' } as Block;
      open.set(type + id, found);
      content.push(found);
    }
    // A signature may come with any piece of its block.
    if (providerMetadata) found.providerMetadata = providerMetadata;
    return found;
  }

  function take(part: LanguageModelV4StreamPart): void {
    switch (part.type) {
      case 'stream-start':
        warnings = part.warnings;
        break;
      case 'text-start':
      case 'text-end':
        block('text', part);
        break;
      case 'text-delta':
        block('text', part).text += part.delta;
        if (mayBeReasoning && part.delta.trim() !== '') {
          mayBeReasoning = false;
          const piece = part.delta.trimStart();
          if (!piece.startsWith(OPEN) && beginsReasoning(piece)) splitter.write(OPEN);
        }
        splitter.write(part.delta);
        break;
      case 'reasoning-start':
      case 'reasoning-end':
        block('reasoning', part);
        break;
      case 'reasoning-delta':
        block('reasoning', part).text += part.delta;
        if (!part.delta) break;
        // This server sets the reasoning apart itself.
        mayBeReasoning = false;
        emit('reasoning', part.delta);
        break;
      case 'tool-call':
        content.push(part);
        break;
      case 'finish':
        finish = part;
        break;
      case 'error':
        throw part.error;
    }
  }

  const asked: StreamOptions = { ...options, headers: { accept: EVENT_STREAM }, early: take };
  for await (const part of (await model.doStream(asked)).stream) take(part);
  if (!finish || finish.finishReason.unified === 'interrupted') throw cutShort();
  splitter.end();
  return { content, warnings, usage: finish.usage, finishReason: finish.finishReason };
}
