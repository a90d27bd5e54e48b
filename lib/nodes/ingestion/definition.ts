// The built-in workflow that ingests. Its nodes are in no palette, and pass no user's checks.
import { z } from 'zod';
import { defineNode } from '@/lib/graph/node';
import type { WorkflowFile } from '@/lib/graph/workflow';

const common = {
  category: 'documents',
  icon: 'database',
  effect: 'composed',
  readsInput: true,
  config: z.object({}),
} as const;

export const ingestPage = defineNode({
  ...common,
  type: 'ingest-page',
  title: 'Ingest a page',
  summary: 'Puts one page of a site into a store, and gives its links.',
});

export const ingest = defineNode({
  ...common,
  type: 'ingest',
  title: 'Ingest',
  summary: 'Puts a file, a URL or a site into a store.',
  inner: () => [{ id: 'page', type: ingestPage.type, config: {}, field: 'page' }],
});

export const ingestionNodes = [ingest, ingestPage];

export const INGESTION: WorkflowFile = {
  format: 1,
  name: 'Knowledge ingestion',
  description: '',
  nodes: [
    { id: 'start', type: 'start', config: {} },
    { id: 'ingest', type: ingest.type, config: {}, onError: { retries: 3 } },
  ],
  edges: [{ from: 'start', to: 'ingest' }],
};
