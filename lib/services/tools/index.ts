import { MillraceError } from '@/lib/errors';
import type { Body, Reach } from '@/lib/graph/graph';
import type { InputField } from '@/lib/graph/inputs';
import { describeMissing } from '@/lib/graph/problems';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { publishedIds } from '../offerings';
import type { Store } from '../store';
import type { CompiledVersion } from '../versions';

const MESSAGE: InputField = {
  name: 'message',
  type: 'text',
  description: 'The request, with all that it needs to know.',
};

function readsMessage({ nodes }: Body): boolean {
  return nodes.some(
    ({ readings, children }) =>
      readings.some(({ source, member }) => source.definition.role === 'trigger' && member === MESSAGE.name) ||
      (children !== undefined && readsMessage(children)),
  );
}

export const isActiveTool = (file: WorkflowFile) => file.description.trim() !== '' && file.activeAsTool !== false;

export function asTool({ workflowId, graph: { file, body, inputs: declared } }: CompiledVersion) {
  // A chat agent declares no variables, and a supervisor must still be able to tell it something.
  const inputs = declared.length === 0 && readsMessage(body) ? [MESSAGE] : declared;
  return { id: workflowId, name: file.name, description: file.description, inputs };
}

/** A workspace's published workflows, as other workflows use them. */
export function createTools(store: Store, versions: { published(id: string): Promise<CompiledVersion> }) {
  async function callable(workflowId: string): Promise<CompiledVersion> {
    try {
      return await versions.published(workflowId);
    } catch (error) {
      const missing = error instanceof MillraceError && (error.code === 'NOT_FOUND' || error.code === 'NOT_PUBLISHED');
      throw missing ? new MillraceError('UNKNOWN_RESOURCE', describeMissing('workflow', workflowId)) : error;
    }
  }

  return {
    callable,
    describe: async (workflowId: string) => asTool(await callable(workflowId)),

    async active() {
      const published = await Promise.all((await publishedIds(store)).map(callable));
      return published.filter(({ graph }) => isActiveTool(graph.file)).map(asTool);
    },

    /** Follows calls to the end. A workflow that cannot be looked at may do anything. */
    async canWrite({ writes, calls }: Reach): Promise<boolean> {
      const called = new Set(calls);
      for (const workflowId of writes ? [] : called) {
        const version = await callable(workflowId).catch(() => undefined);
        if (!version || version.graph.reach.writes) return true;
        for (const next of version.graph.reach.calls) called.add(next);
      }
      return writes;
    },
  };
}
