import { type ComponentProps, type SyntheticEvent, useEffect, useEffectEvent, useRef, useState } from 'react';

const MP3 = 'audio/mpeg';

function silenceOthers({ currentTarget }: SyntheticEvent) {
  for (const other of document.querySelectorAll('audio')) if (other !== currentTarget) other.pause();
}

export function Player(props: ComponentProps<'audio'>) {
  return <audio controls onPlay={silenceOthers} className="h-9 max-w-full" {...props} />;
}

const decode = (piece: string) => Uint8Array.from(atob(piece), (character) => character.charCodeAt(0));

interface SpeechProps {
  /** Of an MP3, each in base64. */
  pieces: string[];
  complete: boolean;
  label: string;
}

type PlayedProps = SpeechProps & { autoPlay: boolean };

function GrowingSpeech({ pieces, complete, label, autoPlay }: PlayedProps) {
  const player = useRef<HTMLAudioElement>(null);
  const stream = useRef<{ source: MediaSource; buffer: SourceBuffer; fed: number }>(undefined);
  const feed = useEffectEvent(() => {
    if (stream.current?.source.readyState !== 'open' || stream.current.buffer.updating) return;
    const { source, buffer, fed } = stream.current;
    const piece = pieces[fed];
    if (piece === undefined) return complete ? source.endOfStream() : undefined;
    try {
      buffer.appendBuffer(decode(piece));
      stream.current.fed++;
    } catch (error) {
      // The browser holds some minutes of sound, and makes room as it plays.
      if (!(error instanceof DOMException && error.name === 'QuotaExceededError')) throw error;
    }
  });
  useEffect(() => {
    const source = new MediaSource();
    const url = URL.createObjectURL(source);
    const begin = () => {
      stream.current = { source, buffer: source.addSourceBuffer(MP3), fed: 0 };
      stream.current.buffer.onupdateend = () => feed();
      feed();
    };
    source.addEventListener('sourceopen', begin, { once: true });
    if (player.current) Object.assign(player.current, { src: url, ontimeupdate: () => feed() });
    return () => URL.revokeObjectURL(url);
  }, []);
  useEffect(() => feed());
  return <Player ref={player} autoPlay={autoPlay} aria-label={label} />;
}

function WholeSpeech({ pieces, label, autoPlay }: PlayedProps) {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(new Blob(pieces.map(decode), { type: MP3 }));
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [pieces]);
  return <Player src={url} autoPlay={autoPlay} aria-label={label} />;
}

/** So that opening a panel again does not say it all again. */
const heard = new WeakSet<string[]>();

/** Plays speech while it is being made. A browser that cannot stream MP3 plays it once it is whole. */
export function LiveSpeech(speech: SpeechProps) {
  const [autoPlay] = useState(() => !heard.has(speech.pieces));
  useEffect(() => void heard.add(speech.pieces), [speech.pieces]);
  const props = { ...speech, autoPlay };
  if (globalThis.MediaSource?.isTypeSupported(MP3)) return <GrowingSpeech {...props} />;
  return props.complete ? <WholeSpeech {...props} /> : <p className="text-muted">Speaking…</p>;
}
