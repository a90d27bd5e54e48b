import { node, path, wire } from '../draw';
import { defineTemplate } from './template';

/** A write costs two of the 60 reads that Google allows each minute, so rows are written in batches. */
const BATCH = 25;
const REMEMBERED_SECONDS = 90 * 86_400;

const BATCHES = `{{ open.items
  .filter((row, at) => at % ${BATCH} == 0)
  .map((row, at) => open.items.slice(at * ${BATCH}, (at + 1) * ${BATCH})) }}`;

const ROWS = `{{ leads.items.map((found, at) => ({
  Id: loop.item[at].Id,
  ...found.value,
  Status: found.error.message ?? "Done"
})) }}`;

const FIELDS = [
  { name: 'Industry', type: 'text', description: 'In two or three words' },
  { name: 'Summary', type: 'text', description: 'What the company does, in one sentence' },
];

export const leadEnrichment = defineTemplate({
  id: 'lead-enrichment',
  title: 'Scheduled lead enrichment',
  summary: 'Each morning, reads the websites of a sheet’s new leads and fills in what they do, within a monthly cap.',
  needs: {
    sheet: {
      kind: 'text',
      label: 'Google Sheet',
      example: 'https://docs.google.com/spreadsheets/d/…',
      help: 'Its link. Name its columns exactly Id, Website, Industry, Summary and Status, and use no Id twice.',
    },
    google: {
      kind: 'credential',
      label: 'Google account',
      types: ['oauth2', 'bearer'],
      help: 'One that may edit the sheet.',
    },
  },
  capUsd: 5,
  next: [
    'Set the schedule’s time zone, and publish. Rows with a Website and no Status are enriched.',
    'At its cap it stops. Raise the cap under Usage → Caps, and resume the run or wait for the next morning.',
    'A row that fails gets the reason as its Status. Clear that to try again.',
    'A dollar cap needs a price. If the model’s is unknown, set it on the AI Model node.',
  ],
  workflow({ answers, model, folder }) {
    const sheet = { credential: answers.google, spreadsheet: answers.sheet };
    const key = `${folder}/{{ loop.item.Website.trim().toLowerCase() }}`;
    const each = { parent: 'leads' };
    const retried = { onError: { retries: 2 } };
    return {
      name: 'Scheduled lead enrichment',
      description: 'Fills in the industry and a summary of each new lead, and pays for each website once.',
      nodes: [
        node('begin', 'schedule', 'Each morning', { cron: '0 6 * * *' }),
        node('sheet', 'google-sheets', 'Read the leads', sheet, retried),
        node('open', 'filter', 'Still to do', {
          conditions: [
            { field: 'Website', comparison: 'is not empty' },
            { field: 'Status', comparison: 'is empty' },
          ],
        }),
        node('batches', 'for-each', `${BATCH} at a time`, { items: BATCHES }),
        // One at a time, so that a stop at the cap leaves no row paid for and not yet remembered.
        node(
          'leads',
          'for-each',
          'Each lead',
          { items: '{{ loop.item }}', onItemError: 'continue' },
          { parent: 'batches' },
        ),
        node('known', 'key-value', 'Recall it', { key }, each),
        node('unseen', 'condition', 'Not paid for yet?', { when: '!known.existed' }, each),
        node(
          'site',
          'web-scraping',
          'Read its website',
          { url: '{{ (loop.item.Website.includes("://") ? "" : "https://") + loop.item.Website.trim() }}' },
          each,
        ),
        node(
          'profile',
          'ai-extract',
          'Describe it',
          { text: '{{ site.text.slice(0, 6000) }}', fields: FIELDS },
          { ...each, ...retried },
        ),
        node(
          'remember',
          'key-value',
          'Remember it',
          { operation: 'set', key, value: '{{ profile.data }}', keepSeconds: REMEMBERED_SECONDS },
          each,
        ),
        node(
          'write',
          'google-sheets',
          'Write the batch',
          { ...sheet, operation: 'update', key: 'Id', ifMissing: 'skip', rows: ROWS },
          { parent: 'batches', ...retried },
        ),
        node('total', 'message', 'Total', { text: 'Looked at {{ open.items.length }} leads.' }),
        node('llm', 'ai-model', 'Model', model),
      ],
      places: {
        begin: [0, 0],
        sheet: [1, 0],
        open: [2, 0],
        total: [5.5, 0],
        known: [0.5, 2],
        unseen: [1.5, 2],
        site: [2.5, 2],
        profile: [3.5, 2],
        remember: [4.5, 2],
        write: [5.6, 1.48],
        llm: [3.5, 3.4],
      },
      edges: [
        path('begin', 'sheet', 'open', 'batches', 'total'),
        path('leads', 'write'),
        path('known', 'unseen.true', 'site', 'profile', 'remember'),
        wire('llm', 'model', 'profile'),
      ],
    };
  },
});
