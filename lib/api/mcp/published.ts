import type { CallToolResult } from '@modelcontextprotocol/server';
import { isToolForPrograms } from '@/lib/graph/callable';
import { fileReference } from '@/lib/graph/file-reference';
import { acceptInput } from '@/lib/graph/inputs';
import { asText, isObject, type JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { toolNameOf, uniqueName } from '@/lib/nodes/ai/ai-agent/tool-names';
import type { Runtime } from '@/lib/runtime';
import { mainOf } from '@/lib/runtime/answer';
import type { CompiledVersion, WorkspaceServices } from '@/lib/services';
import { isSettled, type RunView } from '@/lib/services/runs/schema';
import { asTool } from '@/lib/services/tools';
import type { Caller } from '../caller';
import { failureOf } from '../run-failure';
import { ownTools } from './own-tools';
import { WAIT_SECONDS } from './tool';

/** By tool name. */
export async function publishedTools({ offerings }: WorkspaceServices): Promise<Map<string, CompiledVersion>> {
  const taken = new Set(ownTools.keys());
  const versions = (await offerings.all()).filter(({ graph }) => isToolForPrograms(graph));
  return new Map(versions.map((version) => [uniqueName(toolNameOf(version.graph.file.name), taken), version]));
}

/** Text for any client, and an object as it is for those that can use one. */
export function resultOf(value: unknown): CallToolResult {
  return { content: [{ type: 'text', text: asText(value) }], ...(isObject(value) && { structuredContent: value }) };
}

export const failure = (text: string): CallToolResult => ({ content: [{ type: 'text', text }], isError: true });

async function outcomeOf({ workspace, rights }: Caller, run: RunView): Promise<CallToolResult> {
  const { id, status } = run;
  const fault = failureOf(run);
  if (fault) return failure(fault.message);
  if (status !== 'succeeded') {
    const where = rights.includes('read') ? 'get_run gives its result' : 'its result will be under Runs in Millrace';
    return resultOf(`Run ${id} is still ${status}, and will go on. Do not start it again: ${where}.`);
  }

  const main = await mainOf(workspace, run);
  const result = resultOf(main);
  const file = fileReference.safeParse(main).data;
  if (file && file.bytes <= LIMITS.imageBytes) {
    const type = (['image', 'audio'] as const).find((kind) => file.mediaType.startsWith(`${kind}/`));
    const stored = type && (await workspace.files.read(file.id).catch(() => undefined));
    if (type && stored)
      result.content.push({ type, mimeType: file.mediaType, data: Buffer.from(stored.content).toString('base64') });
  }
  return result;
}

export async function callPublished(
  version: CompiledVersion,
  args: JsonObject,
  caller: Caller,
  runtime: Runtime,
): Promise<CallToolResult> {
  const { workspace, keyId, failureRun } = caller;
  // A model writes the arguments, and a workflow trusts inputs that it does not declare, such as `user_context`.
  const { inputs } = asTool(version);
  const declared = Object.entries(args).filter(([name]) => inputs.some((input) => input.name === name));
  const input = acceptInput(inputs, Object.fromEntries(declared));
  const request = { version, trigger: 'mcp', source: keyId, input, stream: false, failureRun } as const;
  const begun = await runtime.start(workspace, request, { awaited: true });
  const run = isSettled(begun.status) ? begun : await runtime.settled(begun.id, WAIT_SECONDS, () => begun);
  return { ...(await outcomeOf(caller, run)), _meta: { 'millrace/runId': run.id } };
}
