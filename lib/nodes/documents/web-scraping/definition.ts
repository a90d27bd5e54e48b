import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { budgetFields } from '../../ai/budget';
import { directOutput } from '../../direct-output';
import { addressOf, downloadFields, pageOutput, urlField, when } from '../fields';

export const webScraping = defineNode({
  type: 'web-scraping',
  title: 'Web Scraping',
  summary: "Gets a web page's text, its HTML, or the parts that a selector matches.",
  synonyms: 'scrape crawl url',
  category: 'documents',
  icon: 'newspaper',
  effect: 'read',
  slots: { model: 'optional' },
  config: z.object({
    url: urlField(),
    captureAs: field.choice('Capture as', ['text', 'html', 'querySelector'], { literal: true }).default('text'),
    querySelector: field.text('Selector', {
      placeholder: 'article .price',
      appliesWhen: when('captureAs', 'querySelector'),
    }),
    wholePage: field.toggle('Keep menus and footers', { appliesWhen: when('captureAs', 'text') }).default(false),
    enableSummarization: field
      .toggle('Summarise long pages', { help: 'When a model is wired in, and the content is too large for it.' })
      .default(true),
    contextTokens: field
      .integer("Model's context", {
        min: 1024,
        unit: 'tokens',
        advanced: true,
        help: 'Left empty, its listed one, or else 8,192.',
      })
      .optional(),
    ...downloadFields(),
    ...budgetFields,
    directOutput,
  }),
  output: z.object({ ...pageOutput, matches: z.array(z.string()), summarised: z.boolean() }),
  main: 'text',
  essentials: addressOf,
});
