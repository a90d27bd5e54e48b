import { ai } from './ai';
import type { Cases } from './case';
import { channels } from './channels';
import { connectors } from './connectors';
import { documents } from './documents';
import { knowledge } from './knowledge';
import { runs } from './runs';
import { stored } from './stored';
import { workflows } from './workflows';

/** A case for each limit. Those that mostly wait come early, and those that leave the server fullest come last. */
export const SECTIONS: Record<string, Cases> = {
  channels,
  stored,
  workflows,
  ai,
  connectors,
  documents,
  knowledge,
  runs,
};
