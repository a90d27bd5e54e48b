import { serve } from '@/lib/documents/parser/serve';
import { type Job, jobs } from './jobs';

const offered = { calculate: ({ job, json }: { job: Job; json: string }): unknown => jobs[job](JSON.parse(json)) };

export type Offered = typeof offered;

serve(offered);
