import { implement } from '../../runner';
import { readSource, storedSource } from '../read';
import { readDocument } from './definition';

export const runReadDocument = implement(readDocument, async ({ file }, step) =>
  readSource(await storedSource(file, step), step),
);
