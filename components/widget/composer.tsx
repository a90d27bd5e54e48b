import { ArrowUp, Mic, Paperclip, Trash2, X } from 'lucide-react';
import { useLayoutEffect, useRef, useState } from 'react';
import { formatBytes, LIMITS } from '@/lib/limits';
import { isSendKey } from '../chat/sending';
import { useChat } from './context';
import { Tool } from './tool';
import { useRecorder } from './use-recorder';

/** While `held`, the next message can be typed but not sent. */
export function Composer({ held }: { held: boolean }) {
  const { visit, look } = useChat();
  const [text, setText] = useState(visit.typed);
  const [file, setFile] = useState<File>();
  const box = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const recorder = useRecorder(
    (recording) => visit.send({ text: '', file: recording, voice: true }),
    () => visit.set({ notice: 'The microphone could not be used. Allow it in your browser, or type instead.' }),
  );
  const { seconds } = recorder;
  const isRecording = seconds !== undefined;
  const isEmpty = text.trim() === '' && !file;
  // Browsers offer a microphone only over HTTPS.
  const offersVoice = look.voice && isEmpty && !isRecording && 'mediaDevices' in navigator;

  useLayoutEffect(() => {
    visit.typed = text;
    const { current } = box;
    if (!current) return;
    current.style.height = '';
    if (text) current.style.height = `${current.scrollHeight}px`;
  }, [text, isRecording]);

  async function send() {
    if (isRecording) return recorder.stop(true);
    if (isEmpty || held) return;
    if (text.trim().length > LIMITS.chatMessageCharacters)
      return visit.set({ notice: `A message has at most ${LIMITS.chatMessageCharacters} characters. Shorten it.` });
    setText('');
    setFile(undefined);
    box.current?.focus();
    if (await visit.send({ text, file })) return;
    setText((since) => (since ? `${text}\n${since}` : text));
    setFile((since) => since ?? file);
  }

  function attach(chosen: File | undefined) {
    if (!chosen || !look.attachments) return;
    const fits = chosen.size <= LIMITS.chatFileBytes;
    visit.set({ notice: fits ? undefined : `A file may have at most ${formatBytes(LIMITS.chatFileBytes)}.` });
    if (fits) setFile(chosen);
  }

  return (
    <div className="composer">
      {file && (
        <span className="file">
          <span>{file.name}</span>
          <Tool icon={X} label="Remove the file" onClick={() => setFile(undefined)} />
        </span>
      )}
      {isRecording ? (
        <>
          <Tool icon={Trash2} label="Discard the recording" onClick={() => recorder.stop(false)} />
          <span className="recording" role="timer">
            Recording {Math.floor(seconds / 60)}:{`${seconds % 60}`.padStart(2, '0')}
          </span>
        </>
      ) : (
        <>
          {look.attachments && <Tool icon={Paperclip} label="Attach a file" onClick={() => picker.current?.click()} />}
          <textarea
            ref={box}
            rows={1}
            dir="auto"
            aria-label="Message"
            placeholder="Write a message"
            enterKeyHint="send"
            value={text}
            onInput={({ currentTarget }) => setText(currentTarget.value)}
            onPaste={({ clipboardData }) => attach(clipboardData.files[0])}
            onKeyDown={(event) => {
              if (!isSendKey(event)) return;
              event.preventDefault();
              void send();
            }}
          />
        </>
      )}
      {/* One button for both, so that the keyboard's focus stays on it while a recording starts and ends. */}
      <Tool
        className="tool solid"
        icon={offersVoice ? Mic : ArrowUp}
        label={offersVoice ? 'Record a voice message' : 'Send'}
        aria-disabled={!isRecording && (held || (isEmpty && !offersVoice))}
        onClick={offersVoice ? () => held || recorder.start() : send}
      />
      <input
        ref={picker}
        hidden
        type="file"
        onChange={({ currentTarget }) => {
          attach(currentTarget.files?.[0]);
          currentTarget.value = '';
        }}
      />
    </div>
  );
}
