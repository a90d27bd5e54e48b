import type { ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import { create as contentDisposition } from 'content-disposition';
import { type FileReference, fileReference } from '@/lib/graph/file-reference';
import { sendStream } from '../answer';
import { route } from '../route';
import { receiveUpload } from '../upload';

/** Types that cannot carry a script. SVG can. */
const SAFE_TO_SHOW = /^(image\/(png|jpeg|gif|webp|avif)|audio\/(mpeg|mp4|ogg|wav|webm|flac))$/;

export async function sendFile(
  outgoing: ServerResponse,
  { name, mediaType, bytes, content }: FileReference & { content: Readable },
) {
  outgoing.writeHead(200, {
    'content-type': mediaType,
    'content-disposition': contentDisposition(name, {
      type: SAFE_TO_SHOW.test(mediaType) ? 'inline' : 'attachment',
    }),
    'content-length': bytes,
    'content-security-policy': "sandbox; default-src 'none'; img-src 'self'; media-src 'self'",
    'x-content-type-options': 'nosniff',
    'cache-control': 'private, no-cache',
  });
  await sendStream(outgoing, content);
}

export const fileRoutes = [
  route(
    {
      method: 'post',
      path: '/files',
      summary: 'Upload a file',
      needs: 'run',
      // An approval may ask for a file.
      or: 'approve',
      upload: true,
      response: fileReference,
      status: 201,
    },
    ({ workspace, incoming }) =>
      receiveUpload(incoming, ({ name, mediaType, content }) => workspace.files.save(name, mediaType, content)),
  ),
  route(
    { method: 'get', path: '/files/{id}', summary: 'Download a file', needs: 'read', produces: '*/*' },
    async ({ workspace, params, outgoing }) => sendFile(outgoing, await workspace.files.open(params.id)),
  ),
];
