import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A certificate that signs itself, for one name such as `DNS:localhost` or `IP:127.0.0.1`. */
export function makeCertificate(name: string) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-certificate-'));
  const [certFile, keyFile] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test'.split(' ');
  const args = [...request, '-addext', `subjectAltName=${name}`, '-out', certFile, '-keyout', keyFile];
  execFileSync('openssl', args, { stdio: 'pipe' });
  return { certFile, keyFile, pem: readFileSync(certFile, 'utf8'), remove: () => rmSync(folder, { recursive: true }) };
}

export type Certificate = ReturnType<typeof makeCertificate>;
