import { formatOf } from '@/lib/ai/media/formats';
import { MillraceError } from '@/lib/errors';
import { chatEntry } from '@/lib/graph/callable';
import type { Graph } from '@/lib/graph/graph';
import type { WorkspaceServices } from '@/lib/services';
import type { CompletionRequest } from './schema';

const refusal = (message: string) => new MillraceError('INVALID_REQUEST', message, { details: { field: 'messages' } });

/** Stores the picture in a message as the run's `attachment`. A workflow that takes none would answer without seeing it. */
export async function attachmentOf(
  content: CompletionRequest['messages'][number]['content'],
  graph: Graph,
  workspace: WorkspaceServices,
): Promise<unknown> {
  const [url, another] = content.flatMap((part) => (part.type === 'image_url' ? part.image_url.url : []));
  if (url === undefined) return undefined;
  const entry = chatEntry(graph);
  const takesAttachments = graph.file.nodes.some(
    ({ id, config }) => id === entry?.node.id && config.attachments === true,
  );
  const takesId = entry?.inputs.some(({ name, type }) => name === 'attachment' && type === 'file');
  if (!takesId && !takesAttachments) {
    throw refusal(
      'This workflow takes no picture. Switch on Attachments in its Web Chat trigger, or give its Start a file named attachment.',
    );
  }
  if (another !== undefined) throw refusal('A message may bring one picture.');
  const bytes = Buffer.from(url.startsWith('data:') ? url.slice(url.indexOf(',') + 1) : '', 'base64');
  const format = formatOf('image', bytes);
  if (!format) throw refusal('Send the picture as a data URL of a PNG, JPEG, GIF or WebP.');
  const file = await workspace.files.save(`picture.${format.extension}`, format.mediaType, bytes);
  return takesId ? file.id : file;
}
