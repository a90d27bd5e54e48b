import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';

export const merge = defineNode({
  type: 'merge',
  title: 'Merge',
  summary: 'Waits for its branches and joins their values.',
  synonyms: 'join combine',
  category: 'logic',
  icon: 'merge',
  readsInput: true,
  config: z.object({
    mode: field
      .choice('Join', ['by-node', 'fields', 'list'], {
        titles: { 'by-node': 'One field for each node', fields: 'All their fields in one object', list: 'One list' },
        help: 'In one object, later edges win. In one list, lists are appended.',
      })
      .default('by-node'),
  }),
  essentials: ({ mode }) => String(mode),
});
