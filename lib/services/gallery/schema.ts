import { z } from 'zod';

const address = z
  .url({ protocol: /^https?$/, error: 'Give an address that begins with http:// or https://' })
  .max(2000);

export const answerShapes = {
  url: address.regex(/^[^{}?#@]+$/, 'Give an address with no braces, ?, # or password'),
  text: z.string().regex(/^[^{}]+$/, 'Leave out the braces'),
};

export const seeding = z.strictObject({
  ollama: answerShapes.url.optional().describe("Ollama's address, if it is not the usual one."),
  media: answerShapes.url.optional().describe('The base URL of a server for speech, transcripts and pictures.'),
});

export const seeded = z.object({
  folder: z.string(),
  added: z.int(),
  kept: z.int().describe('Those that the workspace had already, wherever they are now. They are not touched.'),
  archived: z.int().describe('How many of those are archived.'),
});

export const templateView = z
  .object({
    id: z.string(),
    title: z.string(),
    summary: z.string(),
    needs: z.record(
      z.string(),
      z.object({ kind: z.enum(['text', 'url', 'credential']), label: z.string(), help: z.string() }),
    ),
    next: z.array(z.string()).describe('What is left to do once it is made.'),
  })
  .meta({ id: 'Template' });

export const templateUse = z.strictObject({
  template: z.string().max(100),
  answers: z
    .record(z.string().max(100), z.string().trim().max(2000))
    .default({})
    .describe("By the names of the template's needs. One that is left out can be filled in on the canvas."),
  embedder: z.record(z.string(), z.unknown()).optional().describe('The config of an AI Model node, for its store.'),
});

export const usedTemplate = z.object({
  workflowId: z.string(),
  toolId: z.string().nullable().describe('The workflow that it calls. It is published, if it passes its checks.'),
  storeId: z.string().nullable(),
  folder: z.string(),
});

export type Seeded = z.infer<typeof seeded>;
export type TemplateUse = z.infer<typeof templateUse>;
export type UsedTemplate = z.infer<typeof usedTemplate>;
