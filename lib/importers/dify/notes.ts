import { NOTE_COLOURS } from '@/lib/graph/workflow';
import { asText, fieldOf } from '@/lib/json';
import { notesAbove } from '../notes';
import type { Translation } from '../translation';
import type { DifyNode } from './document';

/** The words of a Lexical editor's tree. */
function wordsIn(node: unknown): string {
  const [type, children] = [fieldOf(node, 'type'), fieldOf(node, 'children')];
  if (!Array.isArray(children)) return type === 'linebreak' ? '\n' : asText(fieldOf(node, 'text') ?? '');
  const words = children.map(wordsIn).join('');
  if (type === 'link') return `${words} (${fieldOf(node, 'url')})`;
  return type === 'listitem' ? `- ${words}\n` : `${words}\n`;
}

function textOf(written: string): string {
  try {
    return wordsIn(fieldOf(JSON.parse(written), 'root')).trim() || (written.startsWith('{"root"') ? '' : written);
  } catch {
    return written;
  }
}

export function notesOf(nodes: DifyNode[], made: Translation) {
  const stickies = nodes
    .filter(({ type }) => type === 'custom-note')
    .map(({ data }) => ({
      text: textOf(asText(data.text ?? '')),
      colour: NOTE_COLOURS.find((colour) => colour === data.theme),
    }));
  return notesAbove(
    made,
    stickies,
    nodes.map(({ data }) => [data.title, data.desc]),
  );
}
