// How Copilot's built-in workflow reaches Millrace's own tools. These nodes are in no palette, and pass no user's checks.
import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';

const common = {
  category: 'connect',
  icon: 'sparkles',
  readsInput: true,
  config: z.object({ tool: field.text('Tool'), member: field.text('Member') }),
} as const;

export const studioTool = defineNode({
  ...common,
  type: 'studio-tool',
  title: 'Studio tool',
  summary: 'Reads the workspace or edits a draft, which may be repeated freely.',
  effect: 'read',
});

export const studioAction = defineNode({
  ...common,
  type: 'studio-action',
  title: 'Studio action',
  summary: 'Tests or publishes a draft.',
  effect: 'write',
});

export const copilotNodes = [studioTool, studioAction];
