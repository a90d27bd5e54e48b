import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';

export const callWorkflow = defineNode({
  type: 'call-workflow',
  title: 'Call workflow',
  summary: 'Runs another published workflow as part of this run.',
  synonyms: 'subworkflow execute',
  category: 'logic',
  icon: 'workflow',
  effect: 'composed',
  config: z.object({
    workflow: field.workflow('Workflow'),
    input: field.values('Input').default('{{ $json }}'),
  }),
});
