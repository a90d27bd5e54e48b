import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { makeCertificate } from '../support/certificate';
import { startDovecot } from '../support/dovecot';
import { line, node } from '../support/flows';
import { startMailpit } from '../support/mailpit';
import { describeWithProgram } from '../support/programs';
import { createWorkspace, ServerProcess } from '../support/server-process';

const login = { user: 'desk', password: 'desk-password' };
let [folder, certificate, server, api] = [];

// Node reads NODE_EXTRA_CA_CERTS only as it starts, so the server has a process of its own.
beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'millrace-mail-tls-'));
  certificate = makeCertificate('DNS:localhost');
  const settings = {
    MILLRACE_DATA_DIR: folder,
    MILLRACE_ALLOW_HOSTS: '127.0.0.1',
    NODE_EXTRA_CA_CERTS: certificate.certFile,
  };
  server = await new ServerProcess(settings, join(folder, 'log')).start();
  api = await createWorkspace(settings, () => server.url);
}, 60_000);

afterAll(async () => {
  await server?.stop();
  certificate.remove();
  rmSync(folder, { recursive: true });
});

async function verdictOn(credential) {
  await api.ok('PUT', '/credentials/MAIL', { type: 'mail', ...credential });
  return api.ok('POST', '/credentials/MAIL/test');
}

const refused = (reason) => ({ passed: false, message: expect.stringMatching(reason) });

describeWithProgram('mailpit', 'SMTP', (program) => {
  it.each(['tls', 'starttls'])('signs in and sends by %s, to the host that the certificate names', async (tls) => {
    const keys = ['--smtp-tls-cert', certificate.certFile, '--smtp-tls-key', certificate.keyFile];
    const mailpit = await startMailpit(program, { login, flags: [...keys, `--smtp-require-${tls}`] });
    onTestFinished(mailpit.stop);
    const at = (host) => verdictOn({ ...login, from: 'desk@example.com', smtp: { host, port: mailpit.port, tls } });
    expect(await at('127.0.0.1')).toEqual(refused(/does not match/));
    expect(await at('localhost')).toMatchObject({ passed: true });
    await api.runOnce(line([node('it', 'send-email', { credential: 'MAIL', to: 'zoe@example.com', text: 'Hello' })]));
    expect(await mailpit.messages()).toMatchObject([{ to: ['zoe@example.com'] }]);
  });
});

describeWithProgram('dovecot', 'IMAP', (program) => {
  async function mailbox(secured) {
    const { credential, tlsPort, stop } = await startDovecot(program, secured);
    onTestFinished(stop);
    return (host, tls, more = {}) =>
      verdictOn({ ...credential, imap: { host, port: tls === 'tls' ? tlsPort : credential.imap.port, tls }, ...more });
  }

  it('signs in by TLS and by STARTTLS, to the host that the certificate names', async () => {
    const at = await mailbox(certificate);
    for (const tls of ['tls', 'starttls']) {
      expect(await at('127.0.0.1', tls)).toEqual(refused(/does not match/));
      expect(await at('localhost', tls)).toMatchObject({ passed: true });
    }
    expect(await at('localhost', 'tls', { password: 'another' })).toEqual(refused(/It said: Authentication failed/));
  });

  it('does not go on without the STARTTLS that was asked for', async () => {
    expect(await (await mailbox())('localhost', 'starttls')).toEqual(refused(/STARTTLS/));
  });
});
