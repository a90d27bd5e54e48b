// A credential is filled in as a text, escaped for its place, and only outside expressions. A secret that was written
// out knew none of these rules.
import { MillraceError } from '@/lib/errors';
import type { Place } from '@/lib/expression';
import { parseBraced } from '@/lib/expression/parse';
import { withDefaults } from '@/lib/graph/fields';
import type { Catalogue } from '@/lib/graph/node';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { fieldOf, isObject } from '@/lib/json';

const REFERENCE = /\$\{credential\.(\w+)\}/g;

/** What a secret that was written after `before` stands for. */
function unescaped(secret: string, place: Place | undefined, before: string): string {
  try {
    if (place === 'json') return JSON.parse(`"${secret}"`);
    if (place === 'form' || (place === 'url' && before.includes('?')))
      return decodeURIComponent(secret.replaceAll('+', ' '));
    return place === 'url' && before.trim() ? decodeURIComponent(secret) : secret;
  } catch {
    return secret;
  }
}

/** Its own texts at the even places, and its expressions between them. */
function piecesOf(template: string): string[] {
  const pieces: string[] = [];
  let from = 0;
  try {
    for (let open = template.indexOf('{{'); open >= 0; open = template.indexOf('{{', from)) {
      const { end } = parseBraced(template, open);
      pieces.push(template.slice(from, open), template.slice(open, end));
      from = end;
    }
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
  }
  return [...pieces, template.slice(from)];
}

interface Site {
  node?: string;
  /** Of a config, how each of its fields escapes. Of such a field, how it does. */
  escapes?: Map<string, Place | undefined> | Place;
}

/** Follows each credential that took a secret's place, to see that the same is sent as before. */
export class LiftedSecrets {
  /** Where a credential is not filled in, so that the file only names it. */
  readonly stranded = new Map<string, { node?: string; place: string; credential: string }>();
  readonly remarks: { node?: string; text: string }[] = [];
  private readonly meanings = new Map<string, Set<string>>();

  constructor(
    private readonly secrets: ReadonlyMap<string, string>,
    private readonly catalogue: Catalogue,
  ) {}

  follow(written: WorkflowFile, lifted: WorkflowFile): WorkflowFile {
    return this.value(written, lifted, {}) as WorkflowFile;
  }

  /** A secret without the escapes of the places in which it was written. */
  plain(name: string, secret: string): string {
    const [meaning = secret, other] = this.meanings.get(name) ?? [];
    if (other === undefined) return meaning;
    this.remarks.push({ text: `${name} was escaped in one place and not in another. Check its secret.` });
    return secret;
  }

  private value(was: unknown, now: unknown, site: Site): unknown {
    const { node, escapes } = site;
    if (typeof now === 'string') return now === was ? now : this.text(was, now, site);
    if (Array.isArray(now)) return now.map((part, at) => this.value(Object(was)[at], part, { node }));
    if (!isObject(now)) return now;
    // A node, or a tool that is one.
    const { id, type, nodeType = type, config } = now;
    const fields = (typeof nodeType === 'string' && this.catalogue.get(nodeType)?.fields) || [];
    const siteOf = (name: string): Site => {
      if (name !== 'config' || !isObject(config))
        return { node, escapes: escapes instanceof Map ? escapes.get(name) : undefined };
      const settings = withDefaults(fields, config);
      return { node: node ?? String(id), escapes: new Map(fields.map((one) => [one.name, one.place?.(settings)])) };
    };
    return Object.fromEntries(
      Object.entries(now).map(([name, part]) => [name, this.value(fieldOf(was, name), part, siteOf(name))]),
    );
  }

  private text(was: unknown, now: string, { node, escapes }: Site): string {
    const strand = (reference: string, credential: string) => {
      if (!this.secrets.has(credential)) return reference;
      this.stranded.set(`${node} ${credential}`, { node, place: 'An expression', credential });
      return `[vault:${credential}]`;
    };
    const text = piecesOf(now)
      .map((piece, index) => (index % 2 ? piece.replace(REFERENCE, strand) : piece))
      .join('');
    for (const { 1: name = '', index } of text.matchAll(REFERENCE)) {
      const secret = this.secrets.get(name);
      if (secret === undefined) continue;
      if (typeof was === 'number')
        this.remarks.push({ node, text: `A number was taken for a secret, so it is sent as text, from ${name}.` });
      const meaning = unescaped(secret, escapes instanceof Map ? undefined : escapes, text.slice(0, index));
      this.meanings.set(name, (this.meanings.get(name) ?? new Set<string>()).add(meaning));
    }
    return text;
  }
}
