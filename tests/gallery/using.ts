import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { client } from '../support/client';
import { createWorkspace, ServerProcess } from '../support/server-process';

export const onLoopback = (fresh) => async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' });

/** The bundled server with one workspace, for the current test. */
export async function startKillable(fresh) {
  const env = { ...(await onLoopback(fresh)()), MILLRACE_LOG_LEVEL: 'info' };
  const server = new ServerProcess(env, join(env.MILLRACE_DATA_DIR, '../server.log'));
  const { authorization } = (await createWorkspace(env, () => server.url)).headers;
  onTestFinished(() => server.stop());
  await server.start();
  return { server, api: client(() => server.url, { authorization }) };
}

export const draftOf = async (api, id) => (await api.ok('GET', `/workflows/${id}`)).file;

export const problemsOf = async (api, id) => (await api.ok('POST', '/checks', await draftOf(api, id))).problems;

/** Changes the settings of each node of a type, as its inspector would. */
export async function configure(api, id, type, changes) {
  const file = await draftOf(api, id);
  for (const node of file.nodes) if (node.type === type) Object.assign(node.config, changes);
  await api.ok('PUT', `/workflows/${id}`, file);
}

/** Uses a template on this default model. Its Checks must find nothing, not even a warning. */
export async function fromTemplate(api, template, model, answers) {
  await api.ok('PUT', '/workspace/default-model', { model });
  const made = await api.ok('POST', '/templates/uses', { template, answers });
  for (const id of [made.workflowId, made.toolId].filter(Boolean)) expect(await problemsOf(api, id)).toEqual([]);
  return {
    ...made,
    runs: async () => (await api.ok('GET', `/runs?workflowId=${made.workflowId}&limit=500`)).items,
    /** Gives its channel. */
    async publish() {
      await api.ok('POST', `/workflows/${made.workflowId}/publish`);
      const [channel] = (await api.ok('GET', `/workflows/${made.workflowId}/channels`)).items;
      return channel && { ...channel, ...(await api.ok('GET', `/channels/${channel.id}/secret`)) };
    },
  };
}

export const openApprovals = async (api) => (await api.ok('GET', '/approvals?status=open')).items;
