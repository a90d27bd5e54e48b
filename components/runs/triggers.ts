import type { Trigger } from '@/lib/services/runs/schema';

export const TRIGGER_NAMES: Record<Trigger, string> = {
  api: 'API',
  test: 'Test',
  ingestion: 'Ingestion',
  chat: 'Web chat',
  webhook: 'Webhook',
  form: 'Form',
  schedule: 'Schedule',
  mail: 'Mail',
  failure: 'Failed run',
  openai: 'OpenAI API',
  mcp: 'MCP',
  copilot: 'Copilot',
  trial: 'Test set',
};

/** Its workflow is Millrace's own, which nobody can open, edit or run again. */
export const isBuiltIn = (trigger: Trigger) => trigger === 'ingestion' || trigger === 'copilot';
