import { workflowFile } from '@/lib/graph/workflow';

/** Every new workspace has this. It needs no model, no network and no input. */
export const example = workflowFile.parse({
  format: 1,
  name: 'Example: expense check',
  description: 'Accepts a small expense at once. Run it with an amount over 100 and it waits for a person to decide.',
  activeAsTool: false,
  nodes: [
    {
      id: 'begin',
      type: 'start',
      config: {
        variables: [
          { name: 'item', type: 'text', description: 'What was bought', default: 'Train ticket' },
          { name: 'amount', type: 'number', description: 'Over 100 needs approval', default: 42 },
        ],
      },
    },
    { id: 'large', type: 'condition', label: 'Over 100?', config: { when: 'amount > 100' } },
    { id: 'review', type: 'ask-person', label: 'Review', config: { prompt: 'Pay {{ amount }} for {{ item }}?' } },
    { id: 'approved', type: 'message', label: 'Approved', config: { text: '{{ item }} ({{ amount }}) was approved.' } },
    { id: 'rejected', type: 'message', label: 'Rejected', config: { text: '{{ item }} ({{ amount }}) was rejected.' } },
    {
      id: 'accepted',
      type: 'message',
      label: 'Accepted',
      config: { text: '{{ item }} ({{ amount }}) is within the limit and needs no approval.' },
    },
  ],
  edges: [
    { from: 'begin', to: 'large' },
    { from: 'large', port: 'true', to: 'review' },
    { from: 'large', port: 'false', to: 'accepted' },
    { from: 'review', port: 'approved', to: 'approved' },
    { from: 'review', port: 'rejected', to: 'rejected' },
  ],
});
