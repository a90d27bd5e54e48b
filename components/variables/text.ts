import type { VariableView } from '@/lib/services/variables/schema';

export const TYPE_TITLES: Record<VariableView['type'], string> = { prompt: 'Prompt', text: 'Text', json: 'JSON' };

export const textOf = ({ type, value }: Pick<VariableView, 'type' | 'value'>) =>
  type === 'json' ? JSON.stringify(value, null, 2) : String(value);
