import type {
  LanguageModelV4Content,
  LanguageModelV4GenerateResult,
  LanguageModelV4StreamPart,
} from '@ai-sdk/provider';
import { UnansweredError } from '@/lib/errors';
import { OPEN, ThinkSplitter } from './thinking';
import type { Emit } from './types';

type Block = Extract<LanguageModelV4Content, { type: 'text' | 'reasoning' }>;

export function cutShort(): UnansweredError {
  return new UnansweredError('CONNECTION_LOST', 'The reply broke off before its end.');
}

/** Shows a stream as it comes, and gathers it into what a plain call would have returned. */
export async function gather(
  stream: ReadableStream<LanguageModelV4StreamPart>,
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

  for await (const part of stream) {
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
  if (!finish || finish.finishReason.unified === 'interrupted') throw cutShort();
  splitter.end();
  return { content, warnings, usage: finish.usage, finishReason: finish.finishReason };
}
