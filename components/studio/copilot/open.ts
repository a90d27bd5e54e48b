import { setSearchParams } from '@/components/search-params';

// A prepared message is only put into the box: a link from elsewhere must not set Copilot to work.

/** Opens Copilot in the Studio that is on screen. */
export const openCopilot = (ask?: string) => setSearchParams({ panel: 'copilot', ask });

/** A link to a workflow's Studio with Copilot open. */
export const copilotHref = (workflowId: string, ask: string, more?: Record<string, string>) =>
  `/workflows/${workflowId}?${new URLSearchParams({ ...more, panel: 'copilot', ask })}`;

export const askWhy = (runId: string) => `Explain why run ${runId} failed, and what would mend it.`;

/** A few at a time, so that the changes can be reviewed. */
export const askToTranslate = (nodes: string[]) =>
  `Translate the imported ${nodes.length > 1 ? 'placeholders' : 'placeholder'} ${nodes.slice(0, 5).join(', ')}.`;
