import { drawTemplate } from '@/lib/gallery/templates';
import type { Template } from '@/lib/gallery/templates/template';
import type { WorkflowFile } from '@/lib/graph/workflow';
import type { JsonObject } from '@/lib/json';

/** Its workflows before anything is answered and without their notes, the one that does the work first. */
export function previewOf(template: Template, model: JsonObject): [WorkflowFile, ...WorkflowFile[]] {
  const { main, tool } = drawTemplate(template, { answers: {}, model, folder: template.title, toolId: 'tool' });
  const bare = (file: WorkflowFile) => ({ ...file, notes: [] });
  return tool ? [bare(tool), bare(main)] : [bare(main)];
}
