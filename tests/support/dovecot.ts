import {
  chmodSync,
  chownSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { Certificate } from './certificate';
import { Daemon, freePorts } from './daemon';

const NOBODY = 65_534;
const LOGIN = { user: 'support', password: 'the mailbox password' };

/** A real IMAP server on loopback, with one mailbox, and with TLS if it is given a certificate. `program` comes from `describeWithProgram('dovecot', …)`. */
export async function startDovecot(program: string, certificate?: Certificate) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-dovecot-'));
  const [port, tlsPort] = (await freePorts(2)) as [number, number];
  const me = userInfo();
  // It refuses to touch mail as root.
  const [uid, gid] = me.uid === 0 ? [NOBODY, NOBODY] : [me.uid, me.gid];
  const maildir = join(folder, 'mail');
  chmodSync(folder, 0o755);
  for (const part of ['', 'new', 'cur', 'tmp']) {
    mkdirSync(join(maildir, part));
    chownSync(join(maildir, part), uid, gid);
  }
  writeFileSync(join(folder, 'users'), `${LOGIN.user}:{PLAIN}${LOGIN.password}:${uid}:${gid}::${maildir}\n`);
  const asMe = ['internal_user', 'internal_group', 'login_user'].map((name) => `default_${name} = ${me.username}`);
  const config = [
    `base_dir = ${folder}/run`,
    `state_dir = ${folder}/state`,
    `log_path = ${folder}/dovecot.log`,
    ...(me.uid === 0 ? [] : asMe),
    'protocols = imap',
    'listen = 127.0.0.1',
    certificate ? `ssl = required\nssl_cert = <${certificate.certFile}\nssl_key = <${certificate.keyFile}` : 'ssl = no',
    'first_valid_uid = 1',
    'auth_failure_delay = 0',
    'mail_location = maildir:~',
    ...['passdb', 'userdb'].map((db) => `${db} {\n driver = passwd-file\n args = ${folder}/users\n}`),
    `service imap-login {\n chroot =\n inet_listener imap {\n port = ${port}\n }\n inet_listener imaps {\n port = ${certificate ? tlsPort : 0}\n }\n}`,
    'service anvil {\n chroot =\n unix_listener anvil-auth-penalty {\n mode = 0\n }\n}',
  ];
  writeFileSync(join(folder, 'dovecot.conf'), `${config.join('\n')}\n`);
  const args = ['-F', '-c', join(folder, 'dovecot.conf'), '-o', 'info_log_path=/dev/stderr'];
  const daemon = new Daemon({
    program,
    args,
    env: {},
    log: join(folder, 'log'),
    ready: /starting up/,
    fatal: 'SIGTERM',
  });
  await daemon.start();
  let count = 0;

  return {
    tlsPort,
    credential: { type: 'mail', imap: { host: '127.0.0.1', port, tls: 'off' }, ...LOGIN },
    /** As a mail server does it, so it works while IMAP is down. */
    deliver(source: string | Buffer, arrivedAt = new Date()) {
      const name = `${1_000_000_000 + ++count}.test`;
      const staged = join(maildir, 'tmp', name);
      writeFileSync(staged, source);
      chownSync(staged, uid, gid);
      utimesSync(staged, arrivedAt, arrivedAt);
      renameSync(staged, join(maildir, 'new', name));
    },
    seen: () => readdirSync(join(maildir, 'cur')).filter((name) => /:2,.*S/.test(name)).length,
    /** While it is paused. The mail stays, and gets a new UIDVALIDITY and new UIDs. */
    loseIndex() {
      const names = readdirSync(maildir).filter((name) => /^dovecot(-uidlist|\.index|\.list)/.test(name));
      for (const name of names) rmSync(join(maildir, name));
    },
    pause: () => daemon.stop(),
    resume: () => daemon.start(),
    async stop() {
      await daemon.stop();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
