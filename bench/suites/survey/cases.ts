import { aiCases } from './ai';
import { connectorCases } from './connectors';
import { dataCases } from './data';
import { documentCases } from './documents';
import { featureCases } from './features';
import { flowCases } from './flow';
import { wayInCases } from './ways-in';

export const cases = [
  ...flowCases,
  ...dataCases,
  ...aiCases,
  ...documentCases,
  ...connectorCases,
  ...wayInCases,
  ...featureCases,
];
