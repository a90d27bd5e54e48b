import { useQuery } from '@tanstack/react-query';
import { api } from '@/components/api/client';
import { useApi } from '@/components/api/queries';
import { compile } from '@/lib/graph/compile';
import { fieldOf, type JsonObject } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';
import { schemaOfInputs } from '@/lib/schema/inputs';
import type { ServerTool } from '@/lib/services/lookups/schema';
import type { WorkflowView } from '@/lib/services/workflows/schema';
import { useWorkflows } from '../../state/use-resources';
import { objectOf } from './props';

const FIRST_VALUES: JsonObject = { number: 0, integer: 0, boolean: true, array: [], object: {} };

/** The arguments that a JSON Schema names, each with a first value of its type. */
export function argumentsOf(schema: unknown): JsonObject {
  const properties = Object.entries(objectOf(fieldOf(schema, 'properties')));
  return Object.fromEntries(
    properties.map(([name, own]) => [name, fieldOf(FIRST_VALUES, String(fieldOf(own, 'type'))) ?? '']),
  );
}

/** The Start variables of a workflow's draft. */
export function useWorkflowArguments(id: unknown): JsonObject {
  const enabled = useWorkflows()?.some((workflow) => workflow.id === id) === true;
  const file = useApi<WorkflowView>(`/workflows/${id}`, { enabled }).data?.file;
  if (!file) return {};
  const start = { ...file, nodes: file.nodes.filter(({ type }) => catalogue.get(type)?.role === 'trigger'), edges: [] };
  return argumentsOf(schemaOfInputs(compile(start, catalogue).inputs));
}

export function toolsAt({ url, bearer, command, args, env }: JsonObject) {
  const server = { url, bearer, command, args, env };
  return {
    queryKey: ['mcp', 'tools', server],
    queryFn: async ({ signal }: { signal: AbortSignal }) =>
      (await api.post<{ items: ServerTool[] }>('/mcp/tools', { server }, { signal })).items,
  };
}

/** Asks only when told to `refetch`, because listing sends the token or starts the command. */
export const useServerTools = (server: JsonObject) => useQuery({ ...toolsAt(server), enabled: false, retry: false });

/** What the workflow or the MCP tool that a config names is known to take. */
export function useArguments(config: JsonObject): JsonObject {
  const tool = useServerTools(config).data?.find(({ name }) => name === config.tool);
  return { ...useWorkflowArguments(config.workflow), ...argumentsOf(tool?.inputSchema) };
}
