/** What a step can pass on while it is still at work. Audio comes as base64 pieces of an MP3. */
export type Channel = 'reply' | 'reasoning' | 'audio';
