import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';

type Applies = (config: JsonObject) => boolean;

/** For `appliesWhen`. A choice may be written in any case. */
export const when =
  (name: string, choice: string): Applies =>
  (config) =>
    String(config[name]).toLowerCase() === choice.toLowerCase();

export const urlField = (appliesWhen?: Applies) =>
  field.text('URL', { secret: true, place: () => 'url', placeholder: 'https://example.com/page', appliesWhen });

export const downloadFields = (appliesWhen?: Applies) => ({
  headers: field.pairs('Headers', { secret: true, advanced: true, appliesWhen }).optional(),
  timeoutSeconds: field
    .number('Time limit', { min: 0.001, max: LIMITS.outboundSeconds, unit: 'seconds', advanced: true, appliesWhen })
    .default(60),
});

/** For a node's card. */
export const addressOf = ({ url }: JsonObject) => String(url ?? '').replace(/^\s*https?:\/\/([^/?#]*@)?|\?.*/gi, '');

export const pageOutput = {
  text: z.string(),
  title: z.string(),
  url: z.string(),
  links: z.array(z.object({ url: z.string(), text: z.string() })),
};

export const documentOutput = z.object({
  text: z.string(),
  source: z.string(),
  title: z.string(),
  format: z.string(),
  pages: z.array(z.object({ page: z.int(), text: z.string() })),
});
