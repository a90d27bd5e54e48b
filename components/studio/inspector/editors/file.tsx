import { Paperclip, Upload, X } from 'lucide-react';
import { useRef } from 'react';
import { fileUrl, isFileReference, uploadFile } from '@/components/api/files';
import { useAction } from '@/components/api/queries';
import { formatFileSize } from '@/components/format';
import { Button, IconButton } from '@/components/ui/button';
import type { EditorProps } from './props';
import { TextEditor } from './simple';

/** A template that gives a file at each run, or one file that is uploaded now and used by all of them. */
export function FileEditor({ field, value, onChange }: EditorProps) {
  const picker = useRef<HTMLInputElement>(null);
  const upload = useAction(uploadFile, { onSuccess: onChange });
  // The default is an expression, which says this at greater length.
  const placeholder = field.default ? 'The file that comes in' : (field.placeholder ?? '{{ $json.file }}');
  if (isFileReference(value)) {
    return (
      <div className="control flex h-8 items-center gap-2 pr-1!">
        <Paperclip aria-hidden className="size-3.5 shrink-0 text-faint" />
        <a href={fileUrl(value.id)} target="_blank" rel="noreferrer" className="link truncate">
          {value.name}
        </a>
        <span className="flex-1 whitespace-nowrap text-faint text-xs">{formatFileSize(value.bytes)}</span>
        <IconButton size="sm" icon={X} label={`Remove ${value.name}`} onClick={() => onChange(undefined)} />
      </div>
    );
  }
  return (
    <>
      <TextEditor
        field={{ ...field, editor: 'text', default: undefined, placeholder }}
        value={value}
        onChange={onChange}
      />
      <Button
        size="sm"
        icon={Upload}
        busy={upload.isPending}
        className="justify-self-start"
        onClick={() => picker.current?.click()}
      >
        Upload a file
      </Button>
      <input
        ref={picker}
        hidden
        type="file"
        onChange={({ target }) => {
          if (target.files?.[0]) upload.mutate(target.files[0]);
          target.value = '';
        }}
      />
    </>
  );
}
