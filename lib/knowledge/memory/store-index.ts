import { fieldOf } from '@/lib/json';
import { type Condition, testOf } from '../filter';
import { chunkKey, parseKey } from '../keys';
import { Best, DROPPED, withRoom } from './arrays';
import { Keywords } from './keywords';
import type { Candidates, Change, IndexedChunk, Lookup, Size } from './protocol';
import { Vectors } from './vectors';

/** Its chunks are the rows from `first` on. */
interface Edition {
  id: string;
  source: string;
  revision: number;
  first: number;
  count: number;
}

const ROW_BYTES = 32;
const EDITION_BYTES = 200;

/** All that is needed to pick a store's candidates for a query. It holds no text. Each chunk is a numbered row. */
export class StoreIndex {
  private readonly editions = new Map<string, Edition>();
  private keywords = new Keywords();
  private readonly vectors = new Vectors();
  private owners: Edition[] = [];
  private pages: (number | null)[] = [];
  private metadata: unknown[] = [];
  private live = new Uint8Array(16);
  private dead = 0;
  /** The chunks of a source mostly have the same metadata, and then share one object. */
  private latest = { json: '{}', parsed: {} as unknown };
  private labelBytes = 0;

  apply(changes: Change[], settled: number): Size {
    for (const { editionId: id, source, revision, chunks } of changes) {
      if (!chunks) {
        this.remove(id);
        continue;
      }
      const edition = this.editions.get(id) ?? { id, source, revision, first: this.owners.length, count: 0 };
      if (edition.count === 0) this.labelBytes += EDITION_BYTES + source.length;
      this.editions.set(id, edition);
      for (const chunk of chunks) this.add(edition, chunk);
    }
    this.vectors.dropWhere((row) => (this.owners[row] as Edition).revision <= settled);
    if (this.dead > this.owners.length / 3) this.compact();
    const bytes = this.keywords.bytes + this.vectors.bytes + this.labelBytes + this.owners.length * ROW_BYTES;
    return { bytes, chunks: this.owners.length - this.dead };
  }

  find({ text, vector, filter, depth, offered }: Lookup): Candidates {
    const allowed = this.allowedBy(filter);
    const accepted = offered.map((key) => this.rowOf(key)).filter((row) => allowed[row]);
    const mask = filter.length > 0 || this.dead > 0 ? allowed : undefined;
    const nearest = vector ? this.vectors.nearest(vector, depth, mask) : [];
    const scores = text === undefined ? new Float32Array() : this.keywords.score(text, this.live);
    const best = new Best(depth);
    best.floor = 0;
    for (let row = 0; row < scores.length; row++) {
      if ((scores[row] as number) > best.floor && allowed[row]) best.offer(row, scores[row] as number);
    }
    const rows = [...accepted.slice(0, depth), ...nearest, ...best.rows];
    return {
      scores: new Map(rows.map((row) => [this.keyOf(row), scores[row] ?? 0])),
      accepted: accepted.length,
      reached: new Set([...accepted, ...nearest]).size,
    };
  }

  private allowedBy(filter: Condition[]): Uint8Array {
    if (filter.length === 0) return this.live;
    const allowed = this.live.slice(0, this.owners.length);
    for (const condition of filter) {
      const [holders, test] = this.testerOf(condition);
      // Neighbours mostly share what is tested.
      let [tested, passes] = [undefined as unknown, false];
      for (let row = 0; row < allowed.length; row++) {
        if (holders[row] !== tested) {
          tested = holders[row];
          passes = test(tested);
        }
        if (!passes) allowed[row] = 0;
      }
    }
    return allowed;
  }

  /** What holds the field for each row, and the test of one of those. */
  private testerOf(condition: Condition): [unknown[], (holder: unknown) => boolean] {
    const [{ field }, test] = [condition, testOf(condition)];
    if (field === 'page') return [this.pages, test];
    return [field === 'source' ? this.owners : this.metadata, (holder) => test(fieldOf(holder, field))];
  }

  private keyOf(row: number): string {
    const { id, first } = this.owners[row] as Edition;
    return chunkKey(id, row - first);
  }

  private rowOf(key: string): number {
    const { editionId, position } = parseKey(key);
    const edition = this.editions.get(editionId);
    return edition && position >= 0 && position < edition.count ? edition.first + position : DROPPED;
  }

  private add(edition: Edition, { text, page, metadata, vector }: IndexedChunk): void {
    const row = this.owners.push(edition) - 1;
    edition.count++;
    if (metadata !== this.latest.json) {
      this.latest = { json: metadata, parsed: JSON.parse(metadata) };
      this.labelBytes += 2 * metadata.length;
    }
    this.metadata.push(this.latest.parsed);
    this.pages.push(page);
    this.live = withRoom(this.live, row + 1);
    this.live[row] = 1;
    this.keywords.add(text);
    if (vector) this.vectors.add(row, vector);
  }

  private remove(id: string): void {
    const edition = this.editions.get(id);
    if (!edition) return;
    this.editions.delete(id);
    for (let row = edition.first; row < edition.first + edition.count; row++) {
      this.live[row] = 0;
      this.keywords.remove(row);
    }
    this.dead += edition.count;
  }

  private compact(): void {
    let kept = 0;
    const places = Int32Array.from(this.owners, (_, row) => (this.live[row] ? kept++ : DROPPED));
    const stays = (_: unknown, row: number) => places[row] !== DROPPED;
    this.labelBytes *= kept / this.owners.length;
    this.keywords = this.keywords.renumbered(places);
    this.vectors.renumber(places);
    for (const edition of this.editions.values()) edition.first = places[edition.first] as number;
    this.owners = this.owners.filter(stays);
    this.pages = this.pages.filter(stays);
    this.metadata = this.metadata.filter(stays);
    this.live = new Uint8Array(kept).fill(1);
    this.dead = 0;
  }
}
