import type { WorkflowFile } from '@/lib/graph/workflow';
import type { JsonObject } from '@/lib/json';
import type { ChannelView } from '@/lib/services/channels/schema';

/** What the panel of a way in by API key is given. `file` is the live version's. */
export interface ProgramPanelProps {
  workflowId: string;
  file: WorkflowFile;
}

/** What the panel of a kind of channel is given. Health, the switch, limits and the log are drawn around it. */
export interface ChannelPanelProps extends ProgramPanelProps {
  channel: ChannelView;
  /** That of the channel's node as written, with defaults. */
  config: JsonObject;
}
