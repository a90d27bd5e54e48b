import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import type { JsonObject } from '@/lib/json';

/** The text that a node works on. By default it is what the step before it wrote, whatever kind of step that is. */
export const upstreamText = field.longText('Text').default('{{ $json.text ?? $json.reply ?? $json.message ?? $json }}');

export type FileSource = string | { id: string };

const UPSTREAM_FILE = '{{ $json.file ?? ($json.mediaType ? $json : sys.attachment) ?? null }}';

/** By default the file that the step before it gave, or else the run's attachment. */
export function upstreamFile(label: string, help: string, appliesWhen?: (config: JsonObject) => boolean) {
  return field.file(label, { help, appliesWhen }).default(UPSTREAM_FILE);
}

export const usageOutput = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  totalTokens: z.number(),
  costUsd: z.number().nullable(),
});
