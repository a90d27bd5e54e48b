import assert from 'node:assert/strict';

export type Headers = Record<string, string>;

/** Speaks the REST API as one caller. `url` is asked for each request, so a client outlives a restart. */
export function client(url: () => string, identity: Headers = {}) {
  /** A body that is text, bytes or a form goes as it is. Any other goes as JSON. */
  function send(method: string, path: string, body?: unknown, headers: Headers = {}) {
    const isRaw = typeof body === 'string' || body instanceof Uint8Array || body instanceof FormData;
    return fetch(`${url()}/api/v1${path}`, {
      method,
      headers: { ...identity, ...headers },
      body: isRaw ? (body as BodyInit) : JSON.stringify(body),
    });
  }

  async function request(method: string, path: string, body?: unknown, headers?: Headers) {
    const answer = await send(method, path, body, headers);
    const text = await answer.text();
    return { status: answer.status, body: text ? JSON.parse(text) : undefined };
  }

  async function ok(method: string, path: string, body?: unknown, headers?: Headers) {
    const answer = await request(method, path, body, headers);
    assert(answer.status < 300, `${method} ${path} answered ${answer.status}: ${JSON.stringify(answer.body?.error)}`);
    return answer.body;
  }

  const api = {
    send,
    request,
    ok,
    async publish(workflow: unknown): Promise<string> {
      const { id } = await ok('POST', '/workflows', workflow);
      await ok('POST', `/workflows/${id}/publish`);
      return id;
    },
    begin: (id: string, input: unknown = {}) => ok('POST', `/workflows/${id}/runs`, { input }),
    run: (id: string, input: unknown = {}, headers?: Headers) =>
      ok('POST', `/workflows/${id}/runs?wait=25`, { input }, headers),
    runOnce: async (workflow: unknown, input?: unknown) => api.run(await api.publish(workflow), input),
    settled: (run: { id: string }) => ok('GET', `/runs/${run.id}?wait=25`),
    steps: async (run: { id: string }) => (await ok('GET', `/runs/${run.id}/steps`)).items,
    approvals: async (run: { id: string }) => (await ok('GET', `/approvals?runId=${run.id}`)).items,
    /** Decides the run's one open approval and gives the run as it next settles. */
    async decide(run: { id: string }, decision: 'approve' | 'reject', values?: unknown) {
      const open = await api.approvals(run);
      assert.equal(open.length, 1, `${open.length} approvals are open.`);
      await ok('POST', `/approvals/${open[0].id}/decision`, { decision, values });
      return api.settled(run);
    },
    upload(name: string, bytes: BlobPart, type?: string) {
      const form = new FormData();
      form.set('file', new Blob([bytes], { type }), name);
      return ok('POST', '/files', form);
    },
  };
  return api;
}
