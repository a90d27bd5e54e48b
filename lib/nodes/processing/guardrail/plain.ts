import type { Found } from './definition';

const INVISIBLE = /[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]/g;
const UNUSUAL =
  /[\u00a0\u2000-\u200a\u202f\u3000\u2010-\u2015\u2019\u2212\uff01-\uff5e\u0660-\u0669\u06f0-\u06f9\u0966-\u096f]/g;

function usual(character: string): string {
  const code = character.charCodeAt(0);
  if (code >= 0xff01) return character.normalize('NFKC');
  if (/\s/.test(character)) return ' ';
  if (/\p{Nd}/u.test(character)) return String((code >= 0x966 ? code - 6 : code) % 16);
  return character === '\u2019' ? "'" : '-';
}

/** The text without invisible characters and with ASCII digits, spaces and dashes; and the way back to its own places. */
export function plain(text: string): { searchable: string; restore(found: Found): Found } {
  const searchable = text.replace(INVISIBLE, '').replace(UNUSUAL, usual);
  if (searchable.length === text.length) return { searchable, restore: (found) => found };

  const places = new Uint32Array(searchable.length);
  let filled = 0;
  let place = 0;
  for (const visible of text.split(INVISIBLE)) {
    for (const end = place + visible.length; place < end; place++) places[filled++] = place;
    place++;
  }
  const restore = ({ kind, start, end }: Found) => ({
    kind,
    start: places[start] ?? 0,
    end: (places[end - 1] ?? 0) + 1,
  });
  return { searchable, restore };
}
