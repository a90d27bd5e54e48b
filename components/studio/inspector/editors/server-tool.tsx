import { LookupInput } from '@/components/models/lookup-input';
import { asText } from '@/lib/json';
import { toolsAt } from './arguments';
import type { EditorProps } from './props';

export function ServerToolEditor({ value, siblings = {}, onChange }: EditorProps) {
  return (
    <LookupInput
      noun="tools"
      lookup={toolsAt(siblings)}
      value={asText(value ?? '')}
      onChange={(name) => onChange(name || undefined)}
    />
  );
}
