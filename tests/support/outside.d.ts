type Config = Record<string, unknown>;

export interface OutsideCall {
  origin: string;
  method: string;
  url: string;
  headers: Record<string, string>;
  text: string;
}

export interface Outside {
  /** What the fakes answer with from now on. */
  given: { reply: string; page: { type: string; body: string }; picture: Buffer; book: { Orders: unknown[][] } };
  chat: { config: Config };
  embedder: { config: Config };
  media: { config(model: string): Config };
  slack: { url: string; credential: Config };
  sheets: { url: string; credential: Config };
  mcp: { url: string };
  /** Answers every request with `given.page`. */
  site: { url: string };
  /** What all of them have received since this was last asked. */
  takeCalls(): OutsideCall[];
  stop(): Promise<unknown>;
}

export function startOutside(): Promise<Outside>;
export function wav(seconds: number): Buffer;
