import { setTimeout as sleep } from 'node:timers/promises';
import { MillraceError } from '@/lib/errors';
import type { WorkflowSummary } from '@/lib/services/workflows/schema';

export interface Access {
  url?: string | undefined;
  key?: string | undefined;
}

const OUTAGES = new Set(['UNREACHABLE', 'UNEXPECTED_ANSWER', 'DATABASE_UNAVAILABLE']);
const OUTAGE_PAUSE_MS = 1000;

export type Server = ReturnType<typeof serverAt>;

/** A Millrace server's REST API, as a key's holder. Its refusals keep their codes. */
export function serverAt({ url, key }: Access) {
  if (!url || !key) {
    const message = 'Name the server with --url or MILLRACE_URL, and its API key with --key or MILLRACE_KEY.';
    throw new MillraceError('INVALID_REQUEST', message);
  }

  async function call<Answer>(method: string, path: string, body?: unknown, headers = {}): Promise<Answer> {
    const response = await fetch(`${url?.replace(/\/+$/, '')}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
      redirect: 'error',
    }).catch((error) => {
      throw new MillraceError('UNREACHABLE', `${url} could not be reached: ${error.cause?.message || error.message}.`);
    });
    const answer = await response.json().catch(() => undefined);
    if (response.ok && answer !== undefined) return answer;
    const { code = 'UNEXPECTED_ANSWER', message = `${url} answered ${response.status}, and not as Millrace does.` } =
      answer?.error ?? {};
    throw new MillraceError(code, message);
  }

  /** Reads what goes on by itself. While the server restarts, or its proxy answers for it, `last` stands. */
  async function poll<Answer>(path: string, last: Answer): Promise<Answer> {
    try {
      return await call<Answer>('GET', path);
    } catch (error) {
      if (!(error instanceof MillraceError && OUTAGES.has(error.code))) throw error;
      return sleep(OUTAGE_PAUSE_MS, last);
    }
  }

  return { call, poll, workflows: async () => (await call<{ items: WorkflowSummary[] }>('GET', '/workflows')).items };
}

/** A file holds no id, so that it can go to several servers. Its name says which workflow it is. */
export function findWorkflow(workflows: WorkflowSummary[], idOrName: string): WorkflowSummary | undefined {
  const [only, ...others] = workflows.filter(({ id, name }) => id === idOrName || name === idOrName);
  if (others.length === 0) return only;
  throw new MillraceError('INVALID_REQUEST', `Several workflows are named "${idOrName}". Rename all but one.`);
}

export function needWorkflow(workflows: WorkflowSummary[], idOrName: string): WorkflowSummary {
  const workflow = findWorkflow(workflows, idOrName);
  if (!workflow) throw new MillraceError('NOT_FOUND', `No workflow has the id or name "${idOrName}".`);
  return workflow;
}
