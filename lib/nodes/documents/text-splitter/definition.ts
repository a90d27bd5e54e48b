import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { upstreamText } from '../../ai/fields';

/** What is split on the spot, in a few milliseconds. More goes to a parser process. */
const INLINE = { characters: 200_000, chunks: 200 };

export const overlapOf = ({ size, overlap }: { size: number; overlap?: number }) => overlap ?? Math.floor(size / 10);

export function isSmall(config: { text: string; size: number; overlap?: number }): boolean {
  return config.text.length <= Math.min(INLINE.characters, INLINE.chunks * (config.size - overlapOf(config)));
}

export const textSplitter = defineNode({
  type: 'text-splitter',
  title: 'Text Splitter',
  summary: 'Cuts text into overlapping chunks.',
  synonyms: 'chunk',
  category: 'documents',
  icon: 'scissors',
  effect: 'read',
  // The checks ask too, before templates are filled in.
  effectOf: (config) => (typeof config.text === 'string' && isSmall(config) ? 'pure' : 'read'),
  config: z.object({
    text: upstreamText,
    by: field.choice('Split by', ['paragraphs', 'sentences', 'characters']).default('paragraphs'),
    size: field.integer('Chunk size', { min: 1, unit: 'characters' }).default(1000),
    overlap: field
      .integer('Overlap', { min: 0, unit: 'characters', help: 'Left empty, a tenth of the chunk size.' })
      .optional(),
  }),
  output: z.object({ chunks: z.array(z.string()) }),
  main: 'chunks',
  essentials: ({ by, size }) => `${by} · ${size}`,
  check: ({ size, overlap }) =>
    Number(overlap) >= Number(size)
      ? [{ code: 'INVALID_PARAMETER', field: 'overlap', message: 'Overlap: It must be smaller than the chunk size.' }]
      : [],
});
