import type { ModelConfig } from '@/lib/ai';
import { embeddingModelName } from '@/lib/ai/retrieval/embed';
import { MillraceError } from '@/lib/errors';
import { type Revealed, Secrets } from '@/lib/platform/secrets';
import type { Means } from '../models';
import { confineModel } from '../vault/confinement';
import type { Scope } from './scope';

/** Text in which credentials stand by name. It is no template, so nothing that a run put in it can come to mean one. */
type Pieces = (string | { credential: string })[];

export interface KeptModel extends Pick<ModelConfig, 'provider' | 'model' | 'price' | 'timeoutSeconds'> {
  baseUrl?: Pieces;
  apiKey?: Pieces;
  /** Its key or address held a secret that is no credential, and was left out. */
  incomplete?: true;
}

function piecesOf(text: string, credentials: [string, string][]): Pieces {
  const [name, secret] = credentials.find(([, value]) => text.includes(value)) ?? [];
  if (!name || !secret) return text ? [text] : [];
  return text
    .split(secret)
    .flatMap((part, at) => [...(at > 0 ? [{ credential: name }] : []), ...piecesOf(part, credentials)]);
}

/** How to reach a resolved model later. `revealed` holds the credentials that it may have been given. */
export function keptModel(config: ModelConfig, revealed: ReadonlyMap<string, Revealed>): KeptModel {
  const { provider, model, price, timeoutSeconds } = config;
  const credentials = [...revealed]
    .flatMap(([name, { value }]): [string, string][] => (value ? [[name, value]] : []))
    .sort(([, a], [, b]) => b.length - a.length);
  const [baseUrl, apiKey] = [piecesOf(config.baseUrl ?? '', credentials), piecesOf(config.apiKey ?? '', credentials)];
  const secrets = new Secrets();
  secrets.learn([...revealed.keys()], revealed);
  const literal = (pieces: Pieces) => pieces.filter((piece) => typeof piece === 'string').join('');
  const address = literal(baseUrl);
  const leaks = literal(apiKey).trim() || secrets.maskText(address) !== address || /\/\/[^/]*:[^/]+@/.test(address);
  return { provider, model, price, timeoutSeconds, ...(leaks ? { incomplete: true } : { baseUrl, apiKey }) };
}

const joined = (pieces: Pieces | undefined, fill: (name: string) => string) =>
  pieces?.map((piece) => (typeof piece === 'string' ? piece : fill(piece.credential))).join('') || undefined;

function filled({ baseUrl, apiKey, incomplete: _, ...rest }: KeptModel, fill: (name: string) => string): ModelConfig {
  return { ...rest, baseUrl: joined(baseUrl, fill), apiKey: joined(apiKey, fill) };
}

/** As the config of an AI Model node. */
export const writtenModel = (kept: KeptModel) => filled(kept, (name) => `\${credential.${name}}`);

export async function ownModel(scope: Scope, store: { name: string; model: KeptModel }, secrets: Means['secrets']) {
  const { model, name } = store;
  if (model.incomplete) {
    const message = `The store "${name}" cannot reach its model, because the key was written in a workflow and is not kept. Move the key to Credentials, and insert again or set the store's model.`;
    throw new MillraceError('MODEL_UNREACHABLE', message);
  }
  const pieces = [...(model.baseUrl ?? []), ...(model.apiKey ?? [])];
  const names = pieces.flatMap((piece) => (typeof piece === 'string' ? [] : piece.credential));
  secrets.learn(names, await scope.reveal(names));
  const [config, carried] = secrets.carriedBy(() => filled(model, (credential) => secrets.get(credential)));
  confineModel(carried, config);
  return config;
}

interface Bound {
  name: string;
  modelName: string;
  dimensions: number | null;
}

/** Refuses a model, or its vectors, if the store is bound to another. */
export function checkModel({ name, modelName, dimensions }: Bound, model: string, given = dimensions): void {
  const isSame = embeddingModelName(model) === modelName;
  if (dimensions === null || (isSame && given === dimensions)) return;
  const other = isSame ? `it now gives ${given}` : `was given "${model}"`;
  const message = `The store "${name}" is bound to the model "${modelName}", of ${dimensions} dimensions, and ${other}. Use that model, or a new store.`;
  throw new MillraceError('MODEL_MISMATCH', message);
}
