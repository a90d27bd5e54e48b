import { node, path, wire } from '../draw';
import { defineTemplate } from './template';

/** A write costs two of the 60 reads that Google allows each minute, so rows are written in batches. */
const BATCH = 25;
const REMEMBERED_SECONDS = 90 * 86_400;

const WEBSITE = 'String(loop.item.Website).trim()';

const BATCHES = `{{ open.items
  .filter((row, at) => at % ${BATCH} == 0)
  .map((row, at) => open.items.slice(at * ${BATCH}, (at + 1) * ${BATCH})) }}`;

const ROWS = `{{ leads.items.map((found, at) => ({
  Id: loop.item[at].Id,
  ...(found.value ?? found.data),
  Status: found.error.message ?? "Done"
})) }}`;

/** A model that is down, or a wrong key, says nothing about a lead. */
const OWN_FAULT = '!profile.error || ["INVALID_REPLY", "PROMPT_TOO_LONG"].includes(profile.error.code)';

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
    'It stops at its cap, which an admin sets under Usage → Caps, or if the model is down. Resume the run, or wait for the next morning. No row is paid for twice.',
    'A row whose website cannot be read or described gets the reason as its Status. Clear that to try again.',
    'A dollar cap needs a price. If the model’s is unknown, set it on the AI Model node.',
  ],
  workflow({ answers, model, folder }) {
    const sheet = { credential: answers.google, spreadsheet: answers.sheet };
    const key = `${folder}/{{ ${WEBSITE}.toLowerCase().slice(0, 200) }}`;
    const each = { parent: 'leads' };
    const retried = { onError: { retries: 2 } };
    const routed = { ...each, onError: { retries: 1, then: 'route' } } as const;
    const text = '{{ site.text.slice(0, 6000) }}';
    const described = { text, fields: FIELDS, onceFor: key, keepSeconds: REMEMBERED_SECONDS };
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
        node('leads', 'for-each', 'Each lead', { items: '{{ loop.item }}' }, { parent: 'batches' }),
        node('known', 'key-value', 'Recall it', { key }, each),
        node('unseen', 'condition', 'Not paid for yet?', { when: '!known.existed' }, each),
        node(
          'site',
          'web-scraping',
          'Read its website',
          { url: `{{ (${WEBSITE}.includes("://") ? "" : "https://") + ${WEBSITE} }}` },
          routed,
        ),
        node('profile', 'ai-extract', 'Describe it', described, routed),
        node('own', 'condition', 'The lead’s fault?', { when: OWN_FAULT }, each),
        // It has no error policy, so an outage fails the run with the model's own error, at a step that can be resumed.
        node('again', 'ai-extract', 'Ask again, or stop', described, each),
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
        total: [7.5, 0.96],
        known: [0.25, 2],
        unseen: [1.25, 2],
        site: [2.25, 2],
        profile: [3.25, 2.75],
        own: [4.25, 2.35],
        again: [5.25, 2.75],
        write: [6.4, 1.48],
        llm: [4.25, 4.2],
      },
      edges: [
        path('begin', 'sheet', 'open', 'batches', 'total'),
        path('leads', 'write'),
        path('known', 'unseen.true', 'site', 'profile.error', 'own.false', 'again'),
        path('site.error', 'own'),
        wire('llm', 'model', 'again', 'profile'),
      ],
    };
  },
});
