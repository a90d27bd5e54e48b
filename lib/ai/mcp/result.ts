import type { CallToolResult } from '@modelcontextprotocol/client';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Secrets } from '@/lib/platform/secrets';
import type { McpResult } from './types';

const lastSegment = (uri: string) => uri.split(/[?#]/, 1)[0]?.split(/[/\\]/).at(-1);

/** A tool's answer as a step hands it on, without the operator's secrets. */
export function readResult({ content, structuredContent }: CallToolResult, secrets: Secrets): McpResult {
  const attachments: McpResult['attachments'] = [];

  function attach(base64: string, mediaType: string, given?: string): string {
    if (attachments.length === LIMITS.mcpFiles) {
      throw new MillraceError(
        'RESPONSE_TOO_LARGE',
        `The tool ran, and answered with more than ${LIMITS.mcpFiles} files.`,
      );
    }
    const [, kind = 'file', extension = 'bin'] = /^(\w+)\/(\w+)/.exec(mediaType) ?? [];
    const name = given || `${kind}-${attachments.length + 1}.${extension}`;
    attachments.push({
      ...secrets.mask({ name, mediaType }),
      content: secrets.maskBytes(Buffer.from(base64, 'base64')),
    });
    return `[File: ${name}]`;
  }

  const parts = content.map((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource_link') return `[Link: ${part.name}, ${part.uri}]`;
    if (part.type !== 'resource') return attach(part.data, part.mimeType);
    const { resource } = part;
    if ('text' in resource) return resource.text;
    return attach(resource.blob, resource.mimeType ?? 'application/octet-stream', lastSegment(resource.uri));
  });
  const structured = secrets.mask(structuredContent ?? null);
  // A server should repeat a structured answer as text, and not every one does.
  const text =
    parts.length === 0 && structured !== null ? JSON.stringify(structured) : secrets.maskText(parts.join('\n'));
  return { text, structured, attachments };
}
