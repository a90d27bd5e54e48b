export interface Format {
  mediaType: string;
  extension: string;
}

/** By their first bytes in hex. Declared types are too often wrong. */
const FORMATS: Record<'image' | 'audio', (Format & { start: RegExp })[]> = {
  image: [
    { mediaType: 'image/png', extension: 'png', start: /^89504e47/ },
    { mediaType: 'image/jpeg', extension: 'jpg', start: /^ffd8ff/ },
    { mediaType: 'image/gif', extension: 'gif', start: /^47494638/ },
    { mediaType: 'image/webp', extension: 'webp', start: /^52494646.{8}57454250/ },
  ],
  audio: [
    { mediaType: 'audio/mpeg', extension: 'mp3', start: /^(494433|ff[ef][2-5a-d])/ },
    { mediaType: 'audio/wav', extension: 'wav', start: /^52494646.{8}57415645/ },
    { mediaType: 'audio/flac', extension: 'flac', start: /^664c6143/ },
    { mediaType: 'audio/ogg', extension: 'ogg', start: /^4f676753/ },
    { mediaType: 'audio/mp4', extension: 'm4a', start: /^.{8}66747970/ },
    { mediaType: 'audio/webm', extension: 'webm', start: /^1a45dfa3/ },
  ],
};

export function formatOf(kind: keyof typeof FORMATS, content: Uint8Array): Format | undefined {
  const head = Buffer.from(content.subarray(0, 12)).toString('hex');
  return FORMATS[kind].find(({ start }) => start.test(head));
}
