import { Upload } from 'lucide-react';
import { type ComponentProps, useEffect, useRef, useState } from 'react';
import { Button } from './button';

/** Whether files are being dragged over the window. */
function useFileDrop(onDrop: (files: File[]) => void): boolean {
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragenter' | 'dragover' | 'dragleave' | 'drop', handle?: (files: FileList) => void) =>
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          handle?.(event.dataTransfer.files);
        },
        { signal: listening.signal },
      );
    // Entering a child comes before leaving its parent, so only a count tells when the window is left.
    on('dragenter', () => setDepth((count) => count + 1));
    on('dragleave', () => setDepth((count) => Math.max(0, count - 1)));
    on('dragover');
    on('drop', (files) => {
      setDepth(0);
      onDrop([...files]);
    });
    return () => listening.abort();
  }, [onDrop]);
  return depth > 0;
}

interface FileButtonProps extends ComponentProps<typeof Button> {
  /** What the window says while files are dragged over it. */
  hint: string;
  onFiles: (files: File[]) => void;
}

/** A button that picks files, and the whole window as a place to drop them. */
export function FileButton({ hint, onFiles, ...button }: FileButtonProps) {
  const picker = useRef<HTMLInputElement>(null);
  const isDragging = useFileDrop(onFiles);
  return (
    <>
      <Button icon={Upload} {...button} onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          // Otherwise the same file, once mended, could not be chosen again.
          target.value = '';
        }}
      />
      {isDragging && (
        <div className="pointer-events-none fixed inset-3 z-40 grid place-items-center rounded-xl border-2 border-accent border-dashed bg-accent-soft/90 font-medium text-accent text-base">
          {hint}
        </div>
      )}
    </>
  );
}
