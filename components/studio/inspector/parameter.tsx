import { setParameter } from '@/lib/graph/editing/nodes';
import { type Field, withDefaults } from '@/lib/graph/fields';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { useEdit, useStudio } from '../state/context';
import { FormField } from './editors/form-field';
import { changesOf } from './editors/props';

const configOf = ({ type, config }: WorkflowNode) => withDefaults(catalogue.get(type)?.fields ?? [], config);

/** The fields that apply to a node as it is configured now. */
export function fieldsOfNode(node: WorkflowNode): Field[] {
  const config = configOf(node);
  return catalogue.get(node.type)?.fields.filter((field) => field.appliesWhen?.(config) !== false) ?? [];
}

export const useProblems = ({ id }: WorkflowNode) => useStudio((state) => state.problemsByNode.get(id)) ?? [];

/** Some fields of a node's config, each with its problems. */
export function Parameters({ node, fields }: { node: WorkflowNode; fields: Field[] }) {
  const edit = useEdit();
  const problems = useProblems(node);
  const siblings = configOf(node);
  const change = (field: Field, next: unknown) =>
    edit(
      (file) =>
        Object.entries(changesOf(field, next)).reduce(
          (changed, [name, value]) => setParameter(changed, node.id, name, value, catalogue),
          file,
        ),
      `${node.id}.${field.name}`,
    );
  return fields.map((field) => (
    <FormField
      key={field.name}
      field={field}
      value={node.config[field.name]}
      siblings={siblings}
      problems={problems.filter((problem) => problem.field === field.name)}
      onChange={(next) => change(field, next)}
    />
  ));
}

/** For whatever folds these fields away: which of them are filled in, and whether one has a problem. */
export function useFolding(node: WorkflowNode, fields: Field[]) {
  const problems = useProblems(node);
  const written = fields.filter(({ name }) => name in node.config);
  return {
    summary: written.map(({ label }) => label).join(', '),
    open: problems.some((problem) => fields.some(({ name }) => name === problem.field)),
  };
}
