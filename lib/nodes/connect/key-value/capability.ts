export interface Entry {
  value: unknown;
  expiresAt: number | null;
}

export interface Change {
  /** Null deletes the entry, and without this it stays as it is. */
  entry?: Entry | null;
  result: unknown;
}

/** The workspace's values between runs. Secrets are masked. */
export interface StoredValues {
  get(key: string): Promise<Entry | undefined>;
  /** Atomic, and applied once for this step: a later attempt gets the first one's result. */
  change(key: string, decide: (current: Entry | undefined) => Change): Promise<unknown>;
  /** The value at this key, or else the work's result, which is stored there. Steps with one key take turns. */
  once(key: string, keepSeconds: number | undefined, work: () => Promise<unknown>): Promise<unknown>;
}
