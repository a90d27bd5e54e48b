// Synthetic chunks, each a function of its number, so that a million of them need no memory.
import { normalise } from '@/lib/knowledge/vector';

export const DIMENSIONS = 768;
const [TOPICS, THEMES, VOCABULARY, WORDS] = [200, 5000, 50_000, 100];

export function randomFrom(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const shared = randomFrom(-1);
const gaussian = () => Math.sqrt(-2 * Math.log(1 - shared())) * Math.cos(2 * Math.PI * shared());
const noise = Float32Array.from({ length: 2 ** 20 + DIMENSIONS }, gaussian);
/** As in trained models, the dimensions differ in spread, and all vectors share a direction with a few large parts. */
const spread = normalise(Float32Array.from({ length: DIMENSIONS }, (_, at) => (at + 10) ** -0.35));
const common = normalise(Float32Array.from({ length: DIMENSIONS }, (_, at) => (at % 256 === 194 ? 12 : gaussian())));
const spell = () =>
  Array.from({ length: 3 + shared() * 7 }, () => 'etaoinshrdlcumwfgypb'[Math.floor(shared() * 20)]).join('');
const vocabulary = Array.from({ length: VOCABULARY }, spell);

const themeOf = (n: number) => Math.floor(randomFrom(n)() ** 2 * THEMES);

/** Unrelated chunks have a cosine near 0.5, those of one topic near 0.67, and those of one theme near 0.8. */
export function vectorOf(n: number): Float32Array {
  const theme = themeOf(n);
  const own = randomFrom(-n - 2);
  const places = [randomFrom(2e8 + (theme % TOPICS))(), randomFrom(3e8 + theme)(), own(), own()];
  const [a, b, c, d] = places.map((place) => noise.subarray(Math.floor(place * 2 ** 20))) as Float32Array[] as [
    Float32Array,
    Float32Array,
    Float32Array,
    Float32Array,
  ];
  const vector = new Float32Array(DIMENSIONS);
  for (let at = 0; at < DIMENSIONS; at++) {
    const parts = 0.58 * (a[at] as number) + 0.5 * (b[at] as number) + 0.45 * ((c[at] as number) + (d[at] as number));
    vector[at] = (common[at] as number) + parts * (spread[at] as number);
  }
  return normalise(vector);
}

/** Its number, then words by Zipf's law, a fifth of them from its theme. */
export function textOf(n: number, words = WORDS): string {
  const [random, theme] = [randomFrom(n + 4e8), themeOf(n)];
  const pick = () => (random() < 0.2 ? (theme * 37 + random() * 30) % VOCABULARY : VOCABULARY ** random() - 1);
  return `${n} ${Array.from({ length: words }, () => vocabulary[Math.floor(pick())]).join(' ')}`;
}
