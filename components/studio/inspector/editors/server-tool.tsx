import { api } from '@/components/api/client';
import { LookupInput } from '@/components/models/lookup-input';
import { asText, type JsonObject } from '@/lib/json';
import type { ServerTool } from '@/lib/services/lookups/schema';
import type { EditorProps } from './props';

export function toolsAt({ url, bearer, command, args, env }: JsonObject) {
  const server = { url, bearer, command, args, env };
  return {
    queryKey: ['mcp', 'tools', server],
    queryFn: async ({ signal }: { signal: AbortSignal }) =>
      (await api.post<{ items: ServerTool[] }>('/mcp/tools', { server }, { signal })).items,
  };
}

export function ServerToolEditor({ value, siblings = {}, onChange }: EditorProps) {
  return (
    <LookupInput
      noun="tools"
      placeholder="Type a name, or browse"
      lookup={toolsAt(siblings)}
      value={asText(value ?? '')}
      onChange={(name) => onChange(name || undefined)}
    />
  );
}
