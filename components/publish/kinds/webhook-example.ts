import type { JsonObject } from '@/lib/json';
import { shellQuoted } from '../../studio/call-example';

const BODY = '{"example":"value"}';

/** A command that delivers to a webhook, for the proofs that a person can give by hand. */
export function webhookExample(url: string, { method, proof, header, algorithm }: JsonObject): string | undefined {
  const hasBody = method !== 'GET';
  const hmac = (hash: unknown) =>
    `$(printf %s ${shellQuoted(hasBody ? BODY : '')} | openssl dgst -${hash} -hmac "$SECRET" -r | cut -d' ' -f1)`;
  const proofs: Record<string, string[]> = {
    none: [],
    secret: ['-H "Authorization: Bearer $SECRET"'],
    github: [`-H "X-Hub-Signature-256: sha256=${hmac('sha256')}"`],
    hmac: [`-H ${shellQuoted(`${header}: `)}"${hmac(algorithm)}"`],
  };
  const proving = proofs[String(proof)];
  const sending = hasBody ? ["-H 'Content-Type: application/json'", `-d ${shellQuoted(BODY)}`] : [];
  return proving && [`curl -X ${method} ${shellQuoted(url)}`, ...proving, ...sending].join(' \\\n  ');
}
