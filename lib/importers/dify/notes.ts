import { NOTE_COLOURS, type Note } from '@/lib/graph/workflow';
import { asText, fieldOf } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import type { Translation } from '../translation';
import type { DifyNode } from './document';

const SIZE = { width: 280, height: 200 };
const GAP = 48;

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

/** In a row above the nodes, which are laid out anew. */
export function notesOf(nodes: DifyNode[], made: Translation): Note[] {
  const notes = nodes.filter(({ type }) => type === 'custom-note');
  return notes.map(({ data }, index) => {
    const text = textOf(asText(data.text ?? ''));
    if (text.length > LIMITS.noteCharacters) made.remark(undefined, 'A note was cut to the longest that one may be.');
    return {
      id: made.id('note'),
      text: text.slice(0, LIMITS.noteCharacters),
      position: { x: index * (SIZE.width + GAP), y: -SIZE.height - GAP },
      size: SIZE,
      colour: NOTE_COLOURS.find((colour) => colour === data.theme) ?? 'yellow',
    };
  });
}
