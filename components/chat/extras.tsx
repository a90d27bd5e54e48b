// What may be sent beside a message.
import { Paperclip, SlidersHorizontal, X } from 'lucide-react';
import { useRef } from 'react';
import type { InputField } from '@/lib/graph/inputs';
import type { JsonObject } from '@/lib/json';
import { InputForm } from '../inputs/input-form';
import { Button, IconButton } from '../ui/button';
import { Popover } from '../ui/popover';

interface AttachmentProps {
  file: File | undefined;
  onChange: (file: File | undefined) => void;
}

export function Attachment({ file, onChange }: AttachmentProps) {
  const picker = useRef<HTMLInputElement>(null);
  if (file) {
    return (
      <span className="flex min-w-0 items-center rounded-md bg-hover pl-2 text-xs">
        <span className="truncate">{file.name}</span>
        <IconButton size="sm" icon={X} label="Remove the file" onClick={() => onChange(undefined)} />
      </span>
    );
  }
  return (
    <>
      <IconButton icon={Paperclip} label="Attach a file" onClick={() => picker.current?.click()} />
      <input ref={picker} hidden type="file" onChange={({ target }) => onChange(target.files?.[0])} />
    </>
  );
}

interface OtherInputsProps {
  fields: InputField[];
  values: JsonObject | undefined;
  open: boolean;
  onOpenChange: (open: boolean) => void;
  onChange: (values: JsonObject) => void;
}

export function OtherInputs({ fields, values, onChange, ...popover }: OtherInputsProps) {
  return (
    <Popover
      {...popover}
      label="Other inputs"
      side="top"
      align="start"
      className="w-80 p-4"
      trigger={<IconButton icon={SlidersHorizontal} label="Other inputs" />}
    >
      <p className="mb-3 text-muted">The workflow also takes these. They are sent with every message.</p>
      <InputForm
        fields={fields}
        initial={values}
        onSubmit={(given) => {
          onChange(given);
          popover.onOpenChange(false);
        }}
      >
        <Button type="submit" variant="primary">
          Use these
        </Button>
      </InputForm>
    </Popover>
  );
}
