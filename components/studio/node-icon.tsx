import clsx from 'clsx';
import {
  Braces,
  CircleHelp,
  Cpu,
  Flag,
  GitFork,
  Globe,
  type LucideIcon,
  Merge,
  MessageSquareText,
  Play,
  Repeat,
  Signpost,
  Sparkles,
  Split,
  Timer,
  UserCheck,
  Workflow,
} from 'lucide-react';
import type { NodeDefinition } from '@/lib/graph/node';

/** Listed by hand so that only these are bundled. */
export const NODE_ICONS: Record<string, LucideIcon> = {
  braces: Braces,
  cpu: Cpu,
  flag: Flag,
  'git-fork': GitFork,
  globe: Globe,
  merge: Merge,
  'message-square-text': MessageSquareText,
  play: Play,
  repeat: Repeat,
  signpost: Signpost,
  sparkles: Sparkles,
  split: Split,
  timer: Timer,
  'user-check': UserCheck,
  workflow: Workflow,
};

export const colourOf = (definition: NodeDefinition | undefined) =>
  definition ? `var(--color-category-${definition.category})` : 'var(--color-faint)';

export function NodeIcon({ definition, small }: { definition: NodeDefinition | undefined; small?: boolean }) {
  const Icon = NODE_ICONS[definition?.icon ?? ''] ?? CircleHelp;
  return (
    <span
      className={clsx('grid shrink-0 place-items-center bg-current/12', small ? 'size-5 rounded' : 'size-7 rounded-md')}
      style={{ color: colourOf(definition) }}
    >
      <Icon aria-hidden className={small ? 'size-3' : 'size-4'} />
    </span>
  );
}
