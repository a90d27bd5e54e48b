import type { ModelConfig } from '@/lib/ai';
import type { Budget } from '@/lib/engine/spending';
import type { Ingesting } from '../ingestion/capability';
import type { Ticket } from '../ingestion/shapes';
import type { Document, Filter, Inserted, Match } from './shapes';

export interface Query {
  query: string;
  topK: number;
  keywordWeight: number;
  minScore?: number | undefined;
  filter?: Filter | undefined;
}

/** Without `model`, each store embeds with its own. With it, a store that is bound to another refuses. */
export interface Embedder extends Budget {
  model?: ModelConfig;
}

/** The workspace's stores, by name. Each call may be repeated, and pays for no text twice. */
export interface Knowledge {
  exists(store: string): Promise<boolean>;
  /** Replaces the sources that the documents name. Given a model, it makes the store if there is none. */
  insert(store: string, documents: Document[], embedder: Embedder): Promise<Inserted>;
  /** Gives how many of them the store held. */
  remove(store: string, sources: string[]): Promise<number>;
  search(stores: string[], query: Query, embedder: Embedder): Promise<Match[]>;
  ingestion(ticket: Ticket): Promise<Ingesting>;
}
