import clsx from 'clsx';
import { Download } from 'lucide-react';
import { useState } from 'react';
import { type FileReference, fileUrl } from '../api/files';
import { formatCount, formatFileSize } from '../format';
import { Player } from './audio';

export function ShowMore({ left, noun, onClick }: { left: number; noun: string; onClick: () => void }) {
  if (left <= 0) return null;
  return (
    <button type="button" onClick={onClick} className="link block py-0.5 font-sans text-xs">
      Show more ({formatCount(left, noun)} left)
    </button>
  );
}

export function LongText({ text, first, className }: { text: string; first: number; className?: string }) {
  const [shown, setShown] = useState(first);
  return (
    <span className={clsx('wrap-anywhere block min-w-0 whitespace-pre-wrap', className)}>
      {text.slice(0, shown)}
      <ShowMore
        left={text.length - shown}
        noun="character"
        onClick={() => setShown(shown + Math.min(shown * 9, 200_000))}
      />
    </span>
  );
}

export function FileLink({ file, caption }: { file: FileReference; caption?: string }) {
  const url = fileUrl(file.id);
  return (
    <span className="grid min-w-0 justify-items-start gap-1.5 font-sans">
      {file.mediaType.startsWith('image/') && (
        <img src={url} alt={caption || file.name} loading="lazy" className="max-h-56 max-w-full rounded-md border" />
      )}
      {file.mediaType.startsWith('audio/') && <Player src={url} preload="none" aria-label={caption || file.name} />}
      {caption && <span className="wrap-anywhere">{caption}</span>}
      <a href={url} download={file.name} className="flex flex-wrap items-center gap-x-1.5">
        <Download aria-hidden className="size-3.5 text-accent" />
        <span className="link wrap-anywhere">{file.name}</span>
        <span className="text-faint text-xs">{formatFileSize(file.bytes)}</span>
      </a>
    </span>
  );
}
