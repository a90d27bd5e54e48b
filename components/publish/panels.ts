import { type LucideIcon, MessageSquareCode, Plug, Terminal } from 'lucide-react';
import type { ComponentType } from 'react';
import type { ChannelKind } from '@/lib/graph/node';
import { ChatPanel } from '../conversations/publishing';
import { McpPanel, OpenAiPanel } from '../reference/program-panels';
import { FailurePanel } from './kinds/failure';
import { FormPanel } from './kinds/form';
import { MailPanel } from './kinds/mail';
import { SchedulePanel } from './kinds/schedule';
import { WebhookPanel } from './kinds/webhook';
import type { ChannelPanelProps, ProgramPanelProps } from './panel';
import { RestPanel } from './rest-panel';

export interface Program {
  id: string;
  title: string;
  icon: LucideIcon;
  Panel: ComponentType<ProgramPanelProps>;
}

/** The ways in by API key, which every published workflow has. */
export const PROGRAMS: Program[] = [
  { id: 'rest', title: 'REST API', icon: Terminal, Panel: RestPanel },
  { id: 'openai', title: 'OpenAI API', icon: MessageSquareCode, Panel: OpenAiPanel },
  { id: 'mcp', title: 'MCP', icon: Plug, Panel: McpPanel },
];

/** Each says how to use a channel of its kind. */
export const CHANNEL_PANELS: Partial<Record<ChannelKind, ComponentType<ChannelPanelProps>>> = {
  webhook: WebhookPanel,
  form: FormPanel,
  schedule: SchedulePanel,
  mail: MailPanel,
  failure: FailurePanel,
  chat: ChatPanel,
};
