import { Download, Pause, Play } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { ChatFile } from '@/lib/services/conversations/schema';
import { wordsOf } from './client';
import { useChat } from './context';

const PICTURE = /^image\/(png|jpeg|gif|webp|avif)$/;

/** Asked once, when a sound appears. */
type AutoPlay = () => boolean;

/** Files need the session's headers, which an `src` cannot send. Gives the way to get a local address for one. */
function useAddress({ id, ticket }: ChatFile, type: string) {
  const { visit } = useChat();
  const address = useRef<string>(undefined);
  useEffect(() => () => URL.revokeObjectURL(address.current ?? ''), []);
  return async () => {
    try {
      // The address has the host page's origin, so the type is never the sender's to choose.
      address.current ??= URL.createObjectURL(
        new Blob([await (await visit.client.request('GET', `/files/${id}?ticket=${ticket}`)).blob()], { type }),
      );
    } catch (error) {
      visit.set({ notice: wordsOf(error) });
    }
    return address.current;
  };
}

function Picture({ file }: { file: ChatFile }) {
  const load = useAddress(file, file.mediaType);
  const [src, setSrc] = useState<string>();
  useEffect(() => void load().then(setSrc), []);
  return src ? <img className="picture" src={src} alt={file.name} /> : <span className="file">{file.name}</span>;
}

function Sound({ file, label, autoPlay }: { file: ChatFile; label: string; autoPlay: AutoPlay | undefined }) {
  const load = useAddress(file, file.mediaType);
  const audio = useRef<HTMLAudioElement>(null);
  const [playing, setPlaying] = useState(false);
  async function toggle() {
    if (playing) return audio.current?.pause();
    const src = await load();
    if (!src || !audio.current) return;
    audio.current.src ||= src;
    // A browser may refuse to play without a click. The button is still there.
    await audio.current.play().catch(() => setPlaying(false));
  }
  useEffect(() => void (autoPlay?.() && toggle()), []);
  return (
    <button type="button" className="file" aria-pressed={playing} onClick={toggle}>
      {playing ? <Pause aria-hidden /> : <Play aria-hidden />}
      {label}
      {/* biome-ignore lint/a11y/useMediaCaption: its words stand beside it. */}
      <audio ref={audio} onPlay={() => setPlaying(true)} onPause={() => setPlaying(false)} />
    </button>
  );
}

function Document({ file }: { file: ChatFile }) {
  const load = useAddress(file, 'application/octet-stream');
  async function save() {
    const href = await load();
    if (href) Object.assign(document.createElement('a'), { href, download: file.name }).click();
  }
  return (
    <button type="button" className="file" onClick={save}>
      <Download aria-hidden />
      <span>{file.name}</span>
    </button>
  );
}

export function Attachment({
  file,
  label = file.name,
  autoPlay,
}: {
  file: ChatFile;
  label?: string;
  autoPlay?: AutoPlay;
}) {
  if (PICTURE.test(file.mediaType)) return <Picture file={file} />;
  return /^audio\/(mpeg|mp4|ogg|wav|webm|flac)$/.test(file.mediaType) ? (
    <Sound file={file} label={label} autoPlay={autoPlay} />
  ) : (
    <Document file={file} />
  );
}
