import { Maximize2 } from 'lucide-react';
import { useState } from 'react';
import { onFirstUse } from '@/components/on-first-use';
import { IconButton } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { asText } from '@/lib/json';
import type { ScriptFieldProps } from '../../templates/script-field';
import { EDITOR_FRAME } from '../../templates/template-input';
import { type EditorProps, placeholderOf } from './props';

const ScriptField = onFirstUse(
  async () => (await import('../../templates/script-field')).ScriptField,
  <div aria-busy className="min-h-(--least-height)" />,
);

/** A code editor, which can also be opened larger. */
export function Script(props: ScriptFieldProps) {
  const [isLarge, setLarge] = useState(false);
  const editor = (
    <div className={`${EDITOR_FRAME} font-mono text-xs!`}>
      <ScriptField {...props} />
    </div>
  );
  return (
    <div className="relative [--least-height:8rem]">
      {editor}
      <IconButton
        size="sm"
        icon={Maximize2}
        label={`Enlarge ${props.label}`}
        className="absolute right-1 bottom-1 bg-surface"
        onClick={() => setLarge(true)}
      />
      <Dialog wide open={isLarge} onOpenChange={setLarge} title={props.label}>
        <div className="[--least-height:55vh] [--most-height:60vh]">{editor}</div>
      </Dialog>
    </div>
  );
}

export function CodeEditor({ field, value, onChange }: EditorProps) {
  return (
    <Script
      language="javascript"
      label={field.label}
      placeholder={placeholderOf(field)}
      value={asText(value ?? '')}
      onChange={(text) => onChange(text || undefined)}
    />
  );
}
