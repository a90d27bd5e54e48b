import { MillraceError } from '@/lib/errors';
import { ANY_HOST } from '@/lib/graph/credentials/hosts';
import { describeMissing } from '@/lib/graph/problems';
import { checkLimits } from '@/lib/json';

export const MASK = '[secret]';

/** The characters that the bytes alone decide, where other text is encoded with them, as in Basic authentication. */
function withinBase64(bytes: Buffer, offset: number): string {
  const shifted = Buffer.concat([Buffer.alloc(offset), bytes]);
  const core = shifted.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((shifted.length * 4) / 3));
  // A shorter one would turn up by chance in any encoded file.
  return core.length < 6 ? '' : core;
}

/** As it stands in an address once that has been parsed, which encodes some signs and not others. */
const withinUrl = (secret: string, lead: string) =>
  URL.parse(`http://h/${lead}${secret}.`)?.href.slice(9 + lead.length, -1) ?? '';

/** The ways a service is likely to echo a secret back. */
function spellings(secret: string): string[] {
  const quoted = (text: string) => JSON.stringify(text).slice(1, -1);
  const json = quoted(secret);
  const bytes = Buffer.from(secret);
  return [
    secret,
    // As a host's name. A short one would turn up by chance.
    secret.length < 12 ? '' : secret.toLowerCase(),
    json,
    quoted(json),
    json.replaceAll('/', '\\/'),
    encodeURIComponent(bytes.toString()),
    new URLSearchParams({ '': secret }).toString().slice(1),
    ...['.', '?', '#'].map((lead) => withinUrl(secret, lead)).filter(({ length }) => length >= secret.length),
    bytes.toString('base64').replace(/=+$/, ''),
    ...[0, 1, 2].map((offset) => withinBase64(bytes, offset)),
  ];
}

/** What a `${credential.NAME}` stands for. */
export interface Revealed {
  value: string;
  hosts: readonly string[];
  /** Why it has no value. Only a step that reads it fails. */
  problem?: MillraceError;
}

/** A credential that a resolved config holds, and that may not go everywhere. */
export type Carried = Revealed & { name: string };

/** The credentials that one run has been given. Everything that its steps bring back passes through here. */
export class Secrets {
  private readonly values = new Map<string, Revealed>();
  private carried: Map<string, Carried> | undefined;
  /** Longest first, so that a secret which holds another is masked whole. */
  private needles: string[] = [];
  /** Spares a vector of thousands of numbers from being turned into text. */
  private hidesNumber = false;

  learn(names: string[], revealed: ReadonlyMap<string, Revealed>): void {
    for (const name of names) {
      const found = revealed.get(name);
      if (found) this.values.set(name, found);
      else this.values.delete(name);
      this.hide(found?.value);
    }
  }

  /** Masks these from now on. */
  hide(...secrets: (string | undefined)[]): void {
    for (const secret of secrets) {
      if (!secret || this.needles.includes(secret)) continue;
      const needles = new Set([...this.needles, ...spellings(secret)]);
      this.needles = [...needles].filter(Boolean).sort((a, b) => b.length - a.length);
      this.hidesNumber = this.needles.some((needle) => String(Number(needle)) === needle);
    }
  }

  get(name: string): string {
    const found = this.values.get(name);
    if (!found) throw new MillraceError('UNKNOWN_RESOURCE', describeMissing('credential', name));
    if (found.problem) throw found.problem;
    if (!found.hosts.includes(ANY_HOST)) this.carried?.set(name, { ...found, name });
    return found.value;
  }

  /** Resolves a config, and tells what it took, each with the hosts that went with that very value. */
  carriedBy<Config>(resolve: () => Config): [Config, Carried[]] {
    if (this.values.size === 0) return [resolve(), []];
    const carried = new Map<string, Carried>();
    this.carried = carried;
    try {
      return [resolve(), [...carried.values()]];
    } finally {
      this.carried = undefined;
    }
  }

  maskText(text: string): string {
    return this.needles.reduce(
      (masked, needle) => (masked.includes(needle) ? masked.replaceAll(needle, MASK) : masked),
      text,
    );
  }

  maskBytes(bytes: Uint8Array): Uint8Array {
    const view = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    const found = this.needles.filter((needle) => view.includes(needle));
    if (found.length === 0) return bytes;
    const asBytes = (needle: string) => Buffer.from(needle).toString('latin1');
    return Buffer.from(
      found.reduce((masked, needle) => masked.replaceAll(asBytes(needle), MASK), view.toString('latin1')),
      'latin1',
    );
  }

  mask<Value>(value: Value): Value {
    if (this.needles.length === 0) return value;
    checkLimits(value);
    return this.masked(value) as Value;
  }

  private masked(value: unknown): unknown {
    if (typeof value === 'string') return this.maskText(value);
    if (typeof value === 'number') return this.hidesNumber && this.needles.includes(String(value)) ? MASK : value;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.masked(item));
    const keys = Object.keys(value);
    // A copy keeps the object's shape, and is several times as quick as building it anew.
    const copy: Record<string, unknown> = { ...value };
    for (const key of keys) copy[key] = this.masked(copy[key]);
    if (keys.every((key) => this.maskText(key) === key)) return copy;
    return Object.fromEntries(keys.map((key) => [this.maskText(key), copy[key]]));
  }
}
