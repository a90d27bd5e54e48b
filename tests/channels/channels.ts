import type { Client } from '../support/app';
import { line, node } from '../support/flows';
import { until } from '../support/until';

/** A trigger in Start's place, and then these nodes one after another. */
export function firedBy(type, config = {}, nodes = [], options = {}) {
  const file = line(nodes, options);
  return { ...file, nodes: [node('begin', type, config), ...nodes] };
}

/** Publishes the workflow, and gives ways to look at its first channel. */
export async function openChannel(api: Client, file) {
  const workflowId = await api.publish(file);
  const view = async () => (await api.ok('GET', `/workflows/${workflowId}/channels`)).items[0];
  const { id, publicId } = await view();
  /** Oldest first. */
  const runs = async () => (await api.ok('GET', `/runs?workflowId=${workflowId}&limit=500`)).items.reverse();
  const inputOf = async (run) => (await api.steps(await api.settled(run)))[0].input;
  return {
    ...{ id, publicId, workflowId, view, runs, inputOf },
    secret: (await api.ok('GET', `/channels/${id}/secret`)).secret,
    change: (body) => api.ok('PUT', `/channels/${id}`, body),
    log: async () => (await api.ok('GET', `/channels/${id}/deliveries`)).items,
    /** The inputs of all its runs, once there are at least this many. */
    async inputs(count: number) {
      await until(async () => (await runs()).length >= count, `${count} runs`);
      return Promise.all((await runs()).map(inputOf));
    },
    async republish(next) {
      await api.ok('PUT', `/workflows/${workflowId}`, next);
      return api.ok('POST', `/workflows/${workflowId}/publish`);
    },
    alerts: async () =>
      (await api.ok('GET', '/alerts')).items.filter(({ title }) => title.includes(` of ${file.name} `)),
  };
}
