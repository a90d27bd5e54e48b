import { MillraceError } from '@/lib/errors';
import { httpBackend } from '@/lib/knowledge/backends/http';
import { pgvectorBackend } from '@/lib/knowledge/backends/pgvector';
import { pineconeBackend } from '@/lib/knowledge/backends/pinecone';
import type { Backend } from '@/lib/knowledge/backends/types';
import type { Outbound } from '@/lib/platform/outbound';
import { Secrets } from '@/lib/platform/secrets';
import { confineAll } from '../vault/confinement';
import type { Cursor } from './log';
import { type BackendConfig, CREDENTIAL } from './schema';
import type { Scope } from './scope';

export interface Progress extends Cursor {
  /** How many chunks it has been sent. */
  sent: number;
  /** Recent revisions, oldest first, each with a time by which the backend will show it. */
  trail: [revision: number, shownAt: number][];
  /** When all that it had on first reaching the end of the log will show. */
  readyAt?: number;
}

/** One store's vectors at one backend. */
export interface Placement {
  id: string;
  storeId: string;
  role: 'serving' | 'filling' | 'retired';
  config: BackendConfig;
  progress: Progress;
  error: string | null;
  updatedAt: number;
}

export const UNSTARTED: Progress = { revision: 0, position: 0, sent: 0, trail: [] };

export async function placementsOf({ sql }: Scope, storeId: string): Promise<Placement[]> {
  const text = 'SELECT * FROM "KnowledgeBackend" WHERE "storeId" = ?';
  const rows = await sql.query<Placement & { config: string; progress: string }>(text, [storeId]);
  return rows.map((row) => ({ ...row, config: JSON.parse(row.config), progress: JSON.parse(row.progress) }));
}

/** The serving placement, unless the store's vectors are searched in memory. */
export async function remoteOf(scope: Scope, storeId: string): Promise<Placement | undefined> {
  return (await placementsOf(scope, storeId)).find(
    ({ role, config }) => role === 'serving' && config.type !== 'embedded',
  );
}

const lagMs = (config: BackendConfig) => ('settleSeconds' in config ? config.settleSeconds * 1000 : 0);

/** The revision up to which the backend can be relied on. What is newer is searched in memory. */
export function settledOf(placement: Placement | undefined): number {
  return placement?.progress.trail.findLast(([, shownAt]) => shownAt <= Date.now())?.[0] ?? 0;
}

export function advanced({ progress, config }: Placement, cursor: Cursor, sent: number): Progress {
  const [now, lag] = [Date.now(), lagMs(config)];
  // To the second, so that the trail stays short. With no lag it is 0, and does not depend on any clock.
  const shownAt = lag && Math.ceil((now + lag) / 1000) * 1000;
  const earlier = progress.trail.filter(([, time]) => time !== shownAt);
  const trail = earlier.slice(
    Math.max(
      earlier.findLastIndex(([, time]) => time <= now),
      0,
    ),
  );
  const whole = cursor.position > 0 ? cursor.revision - 1 : cursor.revision;
  return { ...progress, ...cursor, sent: progress.sent + sent, trail: [...trail, [whole, shownAt]] };
}

export interface Line {
  outbound: Outbound;
  signal: AbortSignal;
}

/** Nothing for the embedded backend, whose vectors are in the store's index. */
export async function openBackend(
  scope: Scope,
  { id, storeId, config, progress }: Pick<Placement, 'id' | 'storeId' | 'config' | 'progress'>,
  { outbound, signal }: Line,
): Promise<Backend | undefined> {
  if (config.type === 'embedded') return undefined;
  if (config.type === 'pgvector') {
    if (scope.onPostgresql) return pgvectorBackend(scope.sql, id, progress.sent === 0);
    throw new MillraceError('BACKEND_ERROR', 'pgvector needs Millrace to run on PostgreSQL. This server uses SQLite.');
  }
  const names = CREDENTIAL.exec(config.apiKey ?? '')?.slice(1) ?? [];
  const secrets = new Secrets();
  secrets.learn(names, await scope.reveal(names));
  // Each placement has a namespace of its own, so that clearing an old one cannot touch its successor.
  const namespace = [scope.workspaceId, storeId, id].join('-');
  const [[apiKey], carried] = secrets.carriedBy(() => names.map((name) => secrets.get(name).trim()));
  confineAll(carried, config.url);
  const reach = {
    outbound,
    signal,
    url: config.url,
    namespace,
    apiKey,
    mask: (text: string) => secrets.maskText(text),
  };
  return config.type === 'pinecone' ? pineconeBackend(reach) : httpBackend(reach);
}
