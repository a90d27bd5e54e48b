import { useEffect, useRef, useState } from 'react';

const LONGEST_SECONDS = 300;

/** The microphone. It is let go the moment a recording ends, and when the composer does. */
export function useRecorder(onRecorded: (file: File) => void, onRefused: () => void) {
  const [seconds, setSeconds] = useState<number>();
  const finish = useRef<(keep: boolean) => void>(undefined);
  useEffect(() => () => finish.current?.(false), []);

  async function start() {
    if (finish.current) return;
    let cancelled = false;
    finish.current = () => {
      cancelled = true;
    };
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(onRefused);
    finish.current = undefined;
    if (!stream) return;
    const recorder = new MediaRecorder(stream);
    const began = Date.now();
    const clock = setInterval(() => {
      const passed = Math.floor((Date.now() - began) / 1000);
      if (passed < LONGEST_SECONDS) setSeconds(passed);
      else finish.current?.(true);
    }, 250);
    finish.current = (keep) => {
      finish.current = undefined;
      clearInterval(clock);
      setSeconds(undefined);
      recorder.ondataavailable = ({ data }) => {
        const [type = ''] = data.type.split(';');
        if (keep && data.size > 0) onRecorded(new File([data], `voice.${type.split('/')[1]}`, { type }));
      };
      recorder.stop();
      for (const track of stream.getTracks()) track.stop();
    };
    recorder.start();
    setSeconds(0);
    if (cancelled) finish.current(false);
  }

  return { seconds, start, stop: (keep: boolean) => finish.current?.(keep) };
}
