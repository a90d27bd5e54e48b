import type { Catalogue } from '../node';
import { withoutPins } from '../pins';
import type { WorkflowFile, WorkflowNode } from '../workflow';
import { type Omission, Scrubber, SET_ASIDE } from './scrubber';

export { omission, REMOVED } from './scrubber';

function pinsOf({ nodes, agent }: WorkflowFile): Omission[] {
  const pinned = (list: WorkflowNode[], place: string) =>
    list.filter(({ pin }) => pin).map(({ id }): Omission => ({ kind: 'pin', node: id, place }));
  return [...pinned(nodes, 'Pinned output'), ...pinned(agent?.loop?.nodes ?? [], `${SET_ASIDE} › Pinned output`)];
}

/** The file as it may leave the workspace, and what was taken out. References to credentials hold no secret, and stay. */
export function withoutSecrets(file: WorkflowFile, catalogue: Catalogue): { file: WorkflowFile; omitted: Omission[] } {
  const scrubber = new Scrubber(withoutPins(file), catalogue);
  return { file: scrubber.scrubTwice(), omitted: [...scrubber.omitted.values(), ...pinsOf(file)] };
}

/** The secrets that were typed into the file, but for those so short that they may be ordinary words. */
export function typedSecrets(file: WorkflowFile, catalogue: Catalogue): string[] {
  const scrubber = new Scrubber(file, catalogue);
  scrubber.scrubTwice();
  return scrubber.repeated;
}
