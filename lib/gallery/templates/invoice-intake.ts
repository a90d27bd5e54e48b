import { HTTP_CREDENTIALS } from '@/lib/graph/credentials/types';
import { node, path, wire } from '../draw';
import { defineTemplate } from './template';

const FIELDS = [
  { name: 'supplier', type: 'text', description: 'The company that issued the invoice' },
  { name: 'number', type: 'text', description: 'The invoice number, as printed' },
  { name: 'date', type: 'text', description: 'The day of issue, as YYYY-MM-DD' },
  { name: 'total', type: 'number', description: 'The amount due, with tax' },
  { name: 'currency', type: 'text', description: 'Its three-letter code' },
];

export const invoiceIntake = defineTemplate({
  id: 'invoice-intake',
  title: 'Invoice intake',
  summary:
    'Reads each invoice and posts it to your books once. It skips duplicates, and hands damaged files to a person.',
  needs: {
    books: {
      kind: 'url',
      label: 'Accounting API',
      example: 'https://books.example.com/api/bills',
      help: 'It takes a POST of JSON.',
    },
    booksKey: {
      kind: 'credential',
      label: 'Accounting credential',
      types: HTTP_CREDENTIALS,
      help: 'Signs each posting, if the API needs that.',
    },
  },
  next: [
    'Test it with one invoice. A test posts too.',
    'Publish, and send each file to the webhook under Channels, as the body or as a multipart form.',
    'A file that cannot be read waits under Approvals, to be typed in or rejected.',
    'A posting that a crash left in doubt waits there too. If your API honours Idempotency-Key, turn on “Safe to repeat”.',
    'If a posting fails, resume its run. Sending the file again counts as a duplicate.',
  ],
  workflow: ({ answers, model, folder }) => ({
    name: 'Invoice intake',
    description: 'Posts each invoice once, by its supplier and number.',
    nodes: [
      node('begin', 'start', 'One by hand', { variables: [{ name: 'attachment', type: 'file' }] }),
      node('arrival', 'webhook', 'A file arrives'),
      node(
        'read',
        'read-document',
        'Read',
        { file: '{{ sys.attachment }}' },
        { onError: { retries: 1, then: 'route' } },
      ),
      node('extract', 'ai-extract', 'Extract', { fields: FIELDS }, { onError: { retries: 2 } }),
      node('typed', 'ask-person', 'Type it in', {
        prompt: 'An invoice could not be read. {{ $json.error.message }}\n\nType it in, or reject it.',
        fields: FIELDS,
      }),
      node('invoice', 'set', 'The invoice', { values: '{{ extract.data ?? typed.values }}' }),
      node('claim', 'key-value', 'Claim its number', {
        operation: 'add',
        key: `${folder}/{{ invoice.supplier.trim().toLowerCase() }}/{{ invoice.number.trim().toLowerCase() }}`,
        value: '{{ sys.runId }}',
      }),
      node('fresh', 'condition', 'First time?', { when: '!claim.existed' }),
      node('post', 'http', 'Post it', {
        method: 'POST',
        url: answers.books,
        credential: answers.booksKey,
        body: '{{ invoice }}',
      }),
      node('repeat', 'message', 'Duplicate', {
        text: 'Invoice {{ invoice.number }} is a duplicate. It first came in run {{ claim.value }}.',
      }),
      node('dropped', 'message', 'Rejected', { text: 'The file was rejected, and nothing was posted.' }),
      node('llm', 'ai-model', 'Model', model),
    ],
    edges: [
      path('begin', 'read', 'extract', 'invoice', 'claim', 'fresh.true', 'post'),
      path('arrival', 'read.error', 'typed.approved', 'invoice'),
      path('typed.rejected', 'dropped'),
      path('fresh.false', 'repeat'),
      wire('llm', 'model', 'extract'),
    ],
  }),
});
