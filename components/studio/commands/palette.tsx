import { CATEGORIES, type Category, type NodeDefinition } from '@/lib/graph/node';
import { catalogue } from '@/lib/nodes/catalogue';
import { NodeIcon } from '../node-icon';
import { useStudio } from '../state/context';
import { type Choice, ChoiceList } from './choice-list';
import { NODE_TYPE_DATA, useAddNode } from './use-add-node';

const CATEGORY_TITLES: Record<Category, string> = {
  trigger: 'Triggers',
  ai: 'AI',
  logic: 'Logic',
  processing: 'Processing',
  people: 'People',
  connect: 'Connect',
  output: 'Output',
};

/** The node types that can be added, by category. A workflow has one trigger. */
export function useNodeChoices(choose: (definition: NodeDefinition) => void) {
  const hasTrigger = useStudio(({ compiled }) => compiled.structure.trigger !== undefined);
  return CATEGORIES.flatMap((category) => [...catalogue.values()].filter((entry) => entry.category === category))
    .filter(({ role }) => role !== 'trigger' || !hasTrigger)
    .map((definition): Choice & { definition: NodeDefinition } => ({
      definition,
      key: definition.type,
      group: CATEGORY_TITLES[definition.category],
      label: definition.title,
      hint: definition.summary,
      icon: <NodeIcon small definition={definition} />,
      choose: () => choose(definition),
    }));
}

export function Palette() {
  const choices = useNodeChoices(useAddNode()).map(
    (choice): Choice => ({ ...choice, onDragStart: (event) => event.dataTransfer.setData(NODE_TYPE_DATA, choice.key) }),
  );
  return (
    <aside aria-label="Palette" className="flex w-48 shrink-0 flex-col border-r bg-surface max-xl:hidden">
      <ChoiceList docked label="Search nodes" choices={choices} />
    </aside>
  );
}
