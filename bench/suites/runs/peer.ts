// n8n on SQLite, with its fastest expression engine and every call home switched off.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Exchange, measureAtRest, measureUnder, round } from '@/bench/load';
import { gaugesOf } from '@/bench/processes';
import type { Workload } from '@/bench/workloads';
import { Daemon, freePorts } from '@/tests/support/daemon';
import type { Figures } from '.';
import { counterparts, workflowOf } from './peer-workflows';

const SWITCHED_OFF = `DIAGNOSTICS VERSION_NOTIFICATIONS VERSION_NOTIFICATIONS_WHATS_NEW TEMPLATES LICENSE_AUTO_RENEW
  COMMUNITY_PACKAGES VERIFIED_PACKAGES DYNAMIC_BANNERS PERSONALIZATION HIRING_BANNER`.split(/\s+/);

function daemonFor(folder: string, home: string, [port, brokerPort]: number[]): Daemon {
  const env = {
    PATH: `${folder}/node/bin:${process.env.PATH}`,
    HOME: home,
    N8N_USER_FOLDER: home,
    N8N_PORT: String(port),
    N8N_LISTEN_ADDRESS: '127.0.0.1',
    N8N_RUNNERS_BROKER_PORT: String(brokerPort),
    N8N_SECURE_COOKIE: 'false',
    N8N_DISABLED_MODULES: 'mcp-registry',
    N8N_EXPRESSION_ENGINE: 'legacy',
    ...Object.fromEntries(SWITCHED_OFF.map((name) => [`N8N_${name}_ENABLED`, 'false'])),
  };
  const [args, log] = [[`${folder}/node_modules/n8n/bin/n8n`, 'start'], join(home, 'n8n.log')];
  return new Daemon({
    program: 'node',
    args,
    env,
    cwd: home,
    log,
    ready: /Editor is now accessible/,
    fatal: 'SIGTERM',
  });
}

/** Makes the owner's account, and gives the way to post as them. */
async function signUp(origin: string) {
  let cookie = '';
  async function post(path: string, body: object): Promise<{ id: string; versionId: string }> {
    const headers = { 'content-type': 'application/json', cookie };
    const answer = await fetch(`${origin}/rest${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
    cookie = answer.headers.get('set-cookie')?.split(';')[0] ?? cookie;
    if (!answer.ok) throw new Error(`n8n refused ${path}: ${await answer.text()}`);
    return (await answer.json()).data;
  }
  const owner = { email: 'bench@example.com', firstName: 'Bench', lastName: 'Mark', password: `A1-${randomUUID()}` };
  await post('/owner/setup', owner);
  return post;
}

/** `folder` holds n8n in node_modules, and may hold the Node to run it on in node/bin. */
export async function measurePeer(folder: string, modelHost: string, chosen: [string, Workload][], seconds: number) {
  const home = mkdtempSync(join(tmpdir(), 'millrace-peer-'));
  const ports = await freePorts(2);
  const origin = `http://127.0.0.1:${ports[0]}`;
  const n8n = daemonFor(resolve(folder), home, ports);
  try {
    // The first start migrates.
    await (await n8n.start()).stop();
    const began = performance.now();
    await n8n.start();
    const startMs = round(performance.now() - began);

    const post = await signUp(origin);
    const data = { apiKey: 'none', url: `http://${modelHost}/v1` };
    const { id } = await post('/credentials', { name: 'mock', type: 'openAiApi', data });
    const theirs = counterparts({ id, name: 'mock' });
    for (const [name, counterpart] of Object.entries(theirs)) {
      const { id, versionId } = await post('/workflows', workflowOf(name, counterpart));
      await post(`/workflows/${id}/activate`, { versionId });
    }

    const gauges = gaugesOf(n8n);
    const server = { 'start ms': startMs, 'idle MB': await measureAtRest(gauges), 'loaded MB': 0 };
    const figures: Figures = { server };
    for (const [name, { clients, input, isRight }] of chosen) {
      const counterpart = theirs[name];
      if (!counterpart) continue;
      const exchange: Exchange = (n) => ({
        body: JSON.stringify({ input: input(n) }),
        check(text) {
          if (!isRight(n, counterpart.asOurs(JSON.parse(text)))) throw new Error(`n8n answered ${text.slice(0, 300)}`);
        },
      });
      const target = { origin, path: `/webhook/${name}`, headers: { 'content-type': 'application/json' } };
      const row = await measureUnder(gauges, target, exchange, clients, seconds);
      figures[name] = row;
      server['loaded MB'] = row.MB;
    }
    return figures;
  } finally {
    await n8n.stop();
    rmSync(home, { recursive: true, force: true });
  }
}
