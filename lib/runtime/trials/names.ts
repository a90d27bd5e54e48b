import type { CalleeMark } from '@/lib/engine/call';
import { calleeKey } from '@/lib/engine/call';
import type { History } from '@/lib/engine/history';
import { MillraceError } from '@/lib/errors';
import { compile } from '@/lib/graph/compile';
import type { Body, Graph, GraphNode } from '@/lib/graph/graph';
import { portsOf } from '@/lib/graph/node';
import { asText, fieldOf, isObject } from '@/lib/json';
import { safeName, toolNameOf } from '@/lib/nodes/ai/ai-agent/tool-names';
import { catalogue } from '@/lib/nodes/catalogue';
import type { WorkspaceServices } from '@/lib/services';
import type { TestCase } from '@/lib/services/test-sets/schema';

type Named = Pick<TestCase, 'expect' | 'mocks' | 'approvals'>;

const nodesIn = ({ nodes }: Body): GraphNode[] =>
  nodes.flatMap((node) => [node, ...[node.children ?? [], ...node.inner.values()].flat().flatMap(nodesIn)]);

/** The names in an address, without its passes and rounds. */
const partsOf = (step: string) => step.replace(/\[[^[\]]*\]|~\d+/g, '').split('/');

/**
 * What a case can name in a workflow and in those that it calls. A name that means nothing would never be gone
 * through, and its mock never used, so the case would pass without having tested what it says.
 */
export class Names {
  private readonly known = new Set<string>();
  private readonly mockable = new Set<string>();
  private readonly seen = new Set<Graph>();
  /** An MCP server's tools are known only from a run that asked for them. */
  private readonly unlisted = new Set<string>();

  constructor(private readonly workspace: WorkspaceServices) {}

  async learn(graph: Graph): Promise<void> {
    if (this.seen.has(graph)) return;
    this.seen.add(graph);
    for (const node of nodesIn(graph.body)) {
      const { id, definition, source } = node;
      this.known.add(id);
      for (const port of portsOf(definition, source)) this.known.add(`${id}.${port}`);
      if (definition.effect !== 'pure') this.mockable.add(id);
      if (/^mcp\.\d+\.list$/.test(id)) this.unlisted.add(id);
      for (const tool of definition.inner ? [source.config.tools].flat() : [])
        if (isObject(tool) && typeof tool.name === 'string') this.known.add(tool.name);
      const active = source.config.useActiveWorkflows === true ? await this.workspace.tools.active() : [];
      for (const workflowId of [...node.reach.calls, ...active.map((tool) => tool.id)]) await this.call(workflowId);
    }
  }

  /** The cases are written for the draft, which may have nodes that an earlier version lacks. */
  async learnDraft(workflowId: string): Promise<void> {
    const { graph } = compile((await this.workspace.workflows.get(workflowId)).file, catalogue);
    if (graph) await this.learn(graph);
  }

  /** The tools that servers offered, and the workflows that templates chose. */
  async learnFrom({ records }: History): Promise<void> {
    for (const [address, { output, memory }] of records) {
      const tools = fieldOf(output, 'tools');
      const id = partsOf(address).at(-1) ?? '';
      if (id.startsWith('mcp.') && Array.isArray(tools)) {
        this.unlisted.delete(id);
        for (const tool of tools)
          for (const names of [this.known, this.mockable]) names.add(safeName(asText(fieldOf(tool, 'name'))));
      }
      const mark = memory?.get(calleeKey('')) as CalleeMark | undefined;
      if (mark && 'versionId' in mark) await this.learn((await this.workspace.versions.get(mark.versionId)).graph);
    }
  }

  *faultsIn({ expect: { avoids = [] }, mocks, approvals }: Named): Generator<string> {
    const mayExist = (name: string) => this.known.has(name) || (this.unlisted.size > 0 && name === safeName(name));
    const isUnknown = (step: string) => !partsOf(step).every(mayExist);
    const unknown = (what: string, step: string) => `${what} "${step}", but no node or tool has that name.`;
    for (const step of avoids) if (isUnknown(step)) yield unknown('The case avoids', step);
    for (const { step } of approvals) if (step !== '*' && isUnknown(step)) yield unknown('A decision is for', step);
    for (const { step, port } of mocks) {
      const name = partsOf(step).at(-1) ?? '';
      if (isUnknown(step)) yield unknown('A mock is for', step);
      else if (this.known.has(name) && !this.mockable.has(name))
        yield `"${step}" always runs, so its mock is not used. Mock a step that calls out.`;
      else if (port !== undefined && !this.known.has(`${name}.${port}`)) yield `"${step}" has no port "${port}".`;
    }
  }

  private async call(workflowId: string): Promise<void> {
    const callee = await this.workspace.tools.callable(workflowId).catch((error) => {
      if (!(error instanceof MillraceError && error.code === 'UNKNOWN_RESOURCE')) throw error;
    });
    if (!callee) return;
    this.known.add(toolNameOf(callee.graph.file.name));
    await this.learn(callee.graph);
  }
}
