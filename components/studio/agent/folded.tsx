import type { Field } from '@/lib/graph/fields';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { MoreOptions } from '../inspector/editors/parts';
import { Parameters, useFolding } from '../inspector/parameter';

export function Folded({ node, fields }: { node: WorkflowNode; fields: Field[] }) {
  return (
    <MoreOptions {...useFolding(node, fields)}>
      <Parameters node={node} fields={fields} />
    </MoreOptions>
  );
}
