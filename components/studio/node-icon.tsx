import clsx from 'clsx';
import {
  AppWindow,
  ArrowDownUp,
  BadgeCheck,
  Binary,
  Bot,
  BotMessageSquare,
  Braces,
  CircleHelp,
  ClipboardCheck,
  Code,
  CopyMinus,
  Cpu,
  Database,
  FileInput,
  FileText,
  Flag,
  Funnel,
  GitFork,
  Globe,
  History,
  Image,
  ImagePlus,
  ListOrdered,
  type LucideIcon,
  Merge,
  MessageSquareText,
  Mic,
  Newspaper,
  Play,
  Plug,
  Repeat,
  ScanEye,
  ScanText,
  Scissors,
  Search,
  Sheet,
  Shield,
  Sigma,
  Signpost,
  Sparkles,
  Speech,
  Split,
  Tags,
  Timer,
  UserCheck,
  Volume2,
  Workflow,
} from 'lucide-react';
import type { NodeDefinition } from '@/lib/graph/node';

/** Listed by hand so that only these are bundled. */
export const NODE_ICONS: Record<string, LucideIcon> = {
  'app-window': AppWindow,
  'arrow-down-up': ArrowDownUp,
  'badge-check': BadgeCheck,
  binary: Binary,
  bot: Bot,
  'bot-message-square': BotMessageSquare,
  braces: Braces,
  'clipboard-check': ClipboardCheck,
  code: Code,
  'copy-minus': CopyMinus,
  cpu: Cpu,
  'file-input': FileInput,
  'file-text': FileText,
  database: Database,
  flag: Flag,
  funnel: Funnel,
  'git-fork': GitFork,
  globe: Globe,
  history: History,
  image: Image,
  'image-plus': ImagePlus,
  'list-ordered': ListOrdered,
  merge: Merge,
  'message-square-text': MessageSquareText,
  mic: Mic,
  newspaper: Newspaper,
  play: Play,
  plug: Plug,
  repeat: Repeat,
  'scan-eye': ScanEye,
  'scan-text': ScanText,
  scissors: Scissors,
  sheet: Sheet,
  search: Search,
  shield: Shield,
  sigma: Sigma,
  signpost: Signpost,
  sparkles: Sparkles,
  speech: Speech,
  split: Split,
  tags: Tags,
  timer: Timer,
  'user-check': UserCheck,
  'volume-2': Volume2,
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
