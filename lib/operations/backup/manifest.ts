import { hash } from 'node:crypto';
import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { damaged, type Member } from './archive';

const FORMAT = 1;
const PATH = 'manifest.json';
const MAX_BYTES = 64 * 1024;

const versioned = z.object({ format: z.int() });
const manifest = z.object({
  createdAt: z.iso.datetime(),
  fingerprint: z.string(),
  sealedVaultKey: z.string().nullable(),
  check: z.string(),
});

export type Manifest = Omit<z.infer<typeof manifest>, 'check'>;

/** Tells damage from a wrong passphrase, long before the archive's own checksum is reached. */
const checkOf = ({ createdAt, fingerprint, sealedVaultKey }: Manifest) =>
  hash('sha256', `${createdAt} ${fingerprint} ${sealedVaultKey}`);

export function manifestMember(facts: Manifest): Member {
  const content = Buffer.from(JSON.stringify({ format: FORMAT, ...facts, check: checkOf(facts) }, null, 2));
  return { path: PATH, bytes: content.length, content };
}

async function readJson({ content }: Member): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of content instanceof Uint8Array ? [content] : content) chunks.push(chunk);
  try {
    return JSON.parse(String(Buffer.concat(chunks)));
  } catch {
    return undefined;
  }
}

/** Takes an archive's first member. */
export async function readManifest(first: Member | undefined): Promise<Manifest> {
  if (first?.path !== PATH || first.bytes > MAX_BYTES) throw damaged('it has no manifest');
  const json = await readJson(first);
  const { format = FORMAT } = versioned.safeParse(json).data ?? {};
  if (format > FORMAT) {
    const message = `The archive has format ${format}, and this release reads format ${FORMAT}. Upgrade Millrace.`;
    throw new MillraceError('BACKUP_TOO_NEW', message);
  }
  const { data } = manifest.safeParse(json);
  if (!data || data.check !== checkOf(data)) throw damaged('its manifest is unreadable');
  return data;
}
