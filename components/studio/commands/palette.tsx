import { ToggleGroup } from 'radix-ui';
import { type DragEvent, useState } from 'react';
import { Tooltip } from '@/components/ui/tooltip';
import { CATEGORIES, type Category, listedIn, type NodeDefinition } from '@/lib/graph/node';
import { catalogue } from '@/lib/nodes/catalogue';
import { NodeIcon } from '../node-icon';
import { useStudio } from '../state/context';
import { type Choice, ChoiceList } from './choice-list';
import { usePaletteFold } from './palette-fold';
import { NODE_TYPE_DATA, useAddNode } from './use-add-node';

const CATEGORY_TITLES: Record<Category, string> = {
  trigger: 'Triggers',
  ai: 'AI',
  logic: 'Logic',
  processing: 'Processing',
  documents: 'Documents',
  people: 'People',
  connect: 'Connect',
  output: 'Output',
};

/** The node types that can be added, by category. A workflow has one Start. */
export function useNodeChoices(choose: (definition: NodeDefinition) => void) {
  const hasStart = useStudio(({ file }) => file.nodes.some(({ type }) => type === 'start'));
  return CATEGORIES.flatMap((category) => listedIn(catalogue).filter((entry) => entry.category === category))
    .filter(({ type }) => type !== 'start' || !hasStart)
    .map((definition): Choice & { definition: NodeDefinition } => ({
      definition,
      key: definition.type,
      group: CATEGORY_TITLES[definition.category],
      label: definition.title,
      hint: definition.summary,
      synonyms: definition.synonyms,
      icon: <NodeIcon small definition={definition} />,
      choose: () => choose(definition),
    }));
}

export function Palette() {
  return !usePaletteFold(({ isFolded }) => isFolded) && <OpenPalette />;
}

function OpenPalette() {
  const [group, setGroup] = useState('');
  const choices = useNodeChoices(useAddNode()).map((choice) => ({
    ...choice,
    onDragStart: (event: DragEvent) => event.dataTransfer.setData(NODE_TYPE_DATA, choice.key),
  }));
  const firstOfEach = choices.filter((choice, index) => choices[index - 1]?.group !== choice.group);
  const control = (
    <ToggleGroup.Root
      type="single"
      aria-label="Category"
      value={group}
      onValueChange={setGroup}
      className="flex shrink-0 flex-wrap border-b px-1.5 py-1.5"
    >
      {firstOfEach.map((first) => (
        <Tooltip key={first.group} label={first.group} side="bottom">
          <ToggleGroup.Item
            value={first.group}
            aria-label={first.group}
            className="grid h-7 min-w-6 flex-1 place-items-center rounded-md hover:bg-hover aria-checked:bg-hover aria-checked:ring aria-checked:ring-line-strong"
          >
            {first.icon}
          </ToggleGroup.Item>
        </Tooltip>
      ))}
    </ToggleGroup.Root>
  );
  return (
    <aside aria-label="Palette" className="flex w-52 shrink-0 flex-col border-r bg-surface max-xl:hidden">
      <ChoiceList docked label="Search nodes" choices={choices} filter={{ group, control }} />
    </aside>
  );
}
