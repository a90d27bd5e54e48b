import { useEffect, useState } from 'react';
import { sampleOf } from '@/lib/graph/compile';
import { useStudio } from '../state/context';
import { onlySelectedNode } from '../state/store';

/** The trigger that a test fires: the one last chosen, here or on the canvas, or else `preferred`, or else the first. */
export function useEntry(preferred: string | undefined) {
  const entries = useStudio(({ compiled }) => compiled.entries);
  const selected = useStudio((state) => onlySelectedNode(state)?.id);
  const [chosen, choose] = useState<string>();
  const find = (id: string | undefined) => entries.find(({ node }) => node.id === id);
  const selectedTrigger = find(selected)?.node.id;
  useEffect(() => {
    if (selectedTrigger) choose(selectedTrigger);
  }, [selectedTrigger]);
  const entry = find(chosen) ?? find(preferred) ?? entries[0];
  return { entries, choose, id: entry?.node.id, inputs: entry?.inputs ?? [], sample: entry && sampleOf(entry) };
}
