import { serve } from '@/lib/documents/parser/serve';
import { importWorkflow } from '@/lib/importers';
import type { Surroundings } from '@/lib/importers/format';
import { catalogue } from '@/lib/nodes/catalogue';

export type ImportRequest = Omit<Surroundings, 'catalogue'> & { bytes: Uint8Array };

const jobs = {
  importWorkflow: ({ bytes, ...workspace }: ImportRequest) => importWorkflow(bytes, { catalogue, ...workspace }),
};

export type ImportJobs = typeof jobs;

serve(jobs);
