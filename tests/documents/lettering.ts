import { crc32, deflateSync } from 'node:zlib';

/** Strokes on a grid of 4 by 6, each digit pair a point. */
const STROKES = {
  T: '0040 2026',
  H: '0006 4046 0343',
  E: '40000646 0333',
  F: '400006 0333',
  L: '000646',
  M: '0600244046',
  N: '06004640',
  A: '062046 1434',
  ' ': '',
};
const UNIT = 5;

/** A grey picture of these words in block capitals, so that no font or binary file is needed. */
export function lettering(words: string) {
  const [width, height] = [(words.length * 6 + 10) * UNIT, 16 * UNIT];
  const pixels = Buffer.alloc(width * height, 255);
  for (const [place, letter] of [...words].entries()) {
    for (const stroke of STROKES[letter].split(' ')) {
      for (let at = 0; at + 4 <= stroke.length; at += 2) {
        const [x0, y0, x1, y1] = [...stroke.slice(at, at + 4)].map(Number);
        for (let share = 0; share <= 1; share += 0.01) {
          const x = Math.round((5 + place * 6 + x0 + (x1 - x0) * share) * UNIT);
          const y = Math.round((5 + y0 + (y1 - y0) * share) * UNIT);
          for (let row = y - 2; row < y + 2; row++) pixels.fill(0, row * width + x - 2, row * width + x + 2);
        }
      }
    }
  }
  return { width, height, pixels };
}

export function png({ width, height, pixels }) {
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const rows = Array.from({ length: height }, (_, y) => [Buffer.of(0), pixels.subarray(y * width, (y + 1) * width)]);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([word(width), word(height), Buffer.of(8, 0, 0, 0, 0)])),
    chunk('IDAT', deflateSync(Buffer.concat(rows.flat()))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
