import type { CredentialType } from '@/lib/graph/credentials/types';
import type { JsonObject } from '@/lib/json';
import type { Sketch } from '../draw';

interface Asked {
  label: string;
  help: string;
}

export type Need =
  | (Asked & { kind: 'text' | 'url'; example: string })
  | (Asked & { kind: 'credential'; types: readonly CredentialType[] });

export interface Setting<Name extends string> {
  /** A need that was left open is missing here, and Checks then point at its place. */
  answers: Partial<Record<Name, string>>;
  model: JsonObject;
  /** No other use of a template has it now, so it also names the store and keeps stored values apart. */
  folder: string;
  /** The id of the workflow that `tool` draws. */
  toolId: string;
}

export interface Template<Name extends string = string> {
  id: string;
  title: string;
  summary: string;
  needs: Record<Name, Need>;
  /** What is left to do once it is made. */
  next: string[];
  /** It gets an empty store, with this description. */
  store?: string;
  /** The monthly cap that its workflow begins with. For someone who may not set caps, it is each run's budget. */
  capUsd?: number;
  workflow(setting: Setting<Name>): Omit<Sketch, 'note'>;
  /** A second workflow, which the first calls. */
  tool?(setting: Setting<Name>): Sketch;
}

export const defineTemplate = <Name extends string>(template: Template<Name>): Template => template;
