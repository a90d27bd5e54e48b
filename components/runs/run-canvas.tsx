import { useMemo, useRef } from 'react';
import { outerAddress, RUN } from '@/lib/engine/address';
import type { WorkflowFile } from '@/lib/graph/workflow';
import type { StepState } from '@/lib/services/runs/schema';
import { type Activity, ownSteps, summarise } from '../studio/state/activity';
import { FlowViewer } from '../studio/viewer';
import { toast } from '../ui/toast';
import { stepAddressOf, tellingPass } from './selection';

interface RunCanvasProps {
  file: WorkflowFile;
  steps: ReadonlyMap<string, StepState>;
  /** An address. The canvas marks the nearest of its own nodes around it. */
  selected: string | undefined;
  onSelect: (address: string) => void;
}

/** The workflow as the run had it, with the run's path lit. */
export function RunCanvas({ file, steps, selected, onSelect }: RunCanvasProps) {
  const own = useMemo(() => new Map(ownSteps(file, steps.values()).map((step) => [step.address, step])), [file, steps]);
  const shown = useRef(new Map<string, Activity>());
  const activity = useMemo(() => {
    shown.current = summarise([...own.values()], shown.current);
    return shown.current;
  }, [own]);

  let address = stepAddressOf(selected ?? RUN);
  while (address !== RUN && !own.has(address)) address = outerAddress(address);

  function choose(node: string | undefined) {
    const step = tellingPass([...own.values()].filter((step) => step.node === node));
    if (step) onSelect(step.address);
    else if (node) toast.error(`“${node}” has no step in this run.`);
  }
  return <FlowViewer file={file} activity={activity} selected={own.get(address)?.node} onSelect={choose} />;
}
