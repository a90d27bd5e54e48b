import { tmpdir } from 'node:os';
import type { Browser } from 'playwright-core';
import { MillraceError } from '@/lib/errors';
import type { Chromium } from '@/lib/platform/chromium';

/**
 * Chromium has no network of its own. Its only way out is a proxy that does not exist, for loopback addresses too; no
 * name or address resolves; and WebRTC may send nothing but through that proxy.
 */
const CUT_OFF = [
  '--proxy-server=http://nowhere.invalid',
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
];
const BOUNDS = ['--js-flags=--max-old-space-size=512', '--renderer-process-limit=4'];

export async function launch({ path, sandbox }: Chromium): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  try {
    return await chromium.launch({
      executablePath: path,
      chromiumSandbox: sandbox,
      args: [...CUT_OFF, ...BOUNDS],
      // The server's own environment holds its keys.
      env: { PATH: process.env.PATH, HOME: tmpdir() },
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (cause) {
    const advice = /sandbox(ing failed|!)/i.test(String(cause))
      ? 'Its sandbox is not available. The operator allows user namespaces, or sets MILLRACE_CHROMIUM_SANDBOX=off.'
      : `The operator checks that ${path} runs, or names another with MILLRACE_CHROMIUM.`;
    throw new MillraceError('BROWSER_FAILED', `Chromium did not start. ${advice}`, { cause });
  }
}
