import { fileUrl, uploadFile } from '../api/files';
import { useAction } from '../api/queries';
import { useFieldControl } from '../ui/field';

interface FileInputProps {
  /** The id of the uploaded file, or nothing. */
  value: string;
  onChange: (id: string) => void;
  onBusy: (busy: boolean) => void;
}

export function FileInput({ value, onChange, onBusy }: FileInputProps) {
  const upload = useAction(uploadFile);
  function choose(input: HTMLInputElement) {
    const file = input.files?.[0];
    onChange('');
    if (!file) return;
    onBusy(true);
    upload.mutate(file, {
      onSuccess: ({ id }) => onChange(id),
      onError: () => {
        input.value = '';
      },
      onSettled: () => onBusy(false),
    });
  }
  return (
    <div className="flex items-center gap-2">
      <input
        {...useFieldControl()}
        type="file"
        disabled={upload.isPending}
        onChange={(event) => choose(event.target)}
        className="min-w-0 flex-1 rounded-md text-muted file:mr-3 file:h-10 file:cursor-pointer file:rounded-md file:border file:border-line-strong file:bg-surface file:px-3 file:font-medium file:text-ink sm:file:h-8"
      />
      <span role="status" className="text-faint text-xs">
        {upload.isPending && 'Uploading…'}
        {value && (
          <a href={fileUrl(value)} target="_blank" className="link" rel="noopener">
            {upload.isSuccess ? 'Uploaded' : 'Using the earlier file'}
          </a>
        )}
      </span>
    </div>
  );
}
