import { serve } from '@/lib/documents/parser/serve';
import { asStored } from '@/lib/json';
import { type Job, jobs } from './jobs';

const offered = {
  calculate: ({ job, json }: { job: Job; json: string }): unknown => asStored(jobs[job](JSON.parse(json))),
};

export type Offered = typeof offered;

serve(offered);
