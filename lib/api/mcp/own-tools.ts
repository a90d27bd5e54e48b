import { runTools } from './run-tools';
import { workflowTools } from './workflow-tools';

/** Millrace's own tools by name, for MCP clients and for Copilot alike. */
export const ownTools = new Map([...workflowTools, ...runTools].map((tool) => [tool.name, tool]));
