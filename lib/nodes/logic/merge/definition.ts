import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';

export const merge = defineNode({
  type: 'merge',
  title: 'Merge',
  summary: 'Waits for its branches and joins their values.',
  category: 'logic',
  icon: 'merge',
  readsInput: true,
  config: z.object({
    mode: field
      .choice('Join', ['by-node', 'fields', 'list'], {
        help: 'by-node: one field for each node. fields: all their fields in one object, later edges winning. list: one list, with lists appended.',
      })
      .default('by-node'),
  }),
  essentials: ({ mode }) => String(mode),
});
