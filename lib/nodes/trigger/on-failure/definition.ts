import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { delivered, FIXED } from '../delivered';

export const onFailure = defineNode({
  type: 'on-failure',
  title: 'On Failure',
  summary: "Starts a run when another workflow's run fails.",
  synonyms: 'trigger error catch',
  category: 'trigger',
  icon: 'siren',
  role: 'trigger',
  channel: 'failure',
  config: z.object({
    of: field
      .rows(
        'Workflows',
        { workflow: field.workflow('Workflow') },
        { ...FIXED, help: 'With none listed, all of the workspace count.' },
      )
      .default([]),
  }),
  output: delivered({
    message: z.string(),
    workflow: z.object({ id: z.string(), name: z.string() }),
    run: z.object({ id: z.string(), trigger: z.string(), url: z.string() }),
    error: z.object({ code: z.string(), message: z.string(), node: z.string().nullable() }),
  }),
  main: 'message',
  essentials: ({ of }) => (Array.isArray(of) && of.length > 0 ? `${of.length} chosen` : 'Any workflow'),
  sample: () => ({
    message: 'Orders failed: Step "send": shop.example.com answered 500.',
    workflow: { id: 'wf_sample', name: 'Orders' },
    run: { id: 'run_sample', trigger: 'webhook', url: 'https://flows.example.com/runs/run_sample' },
    error: { code: 'HTTP_ERROR', message: 'Step "send": shop.example.com answered 500.', node: 'send' },
  }),
});
