import { MillraceError } from '@/lib/errors';
import type { Catalogue } from '@/lib/graph/node';
import type { Format, Imported } from './format';
import { readJson } from './json';
import { millrace } from './millrace';

const FORMATS: Format[] = [millrace];

/** The format is recognised from the content, never from the file's name. */
export function importWorkflow(bytes: Uint8Array, catalogue: Catalogue): Imported {
  const document = readJson(bytes);
  const format = FORMATS.find((candidate) => candidate.recognises(document));
  if (format) return format.convert(document, catalogue);
  throw new MillraceError('UNKNOWN_FORMAT', `The file is not ${FORMATS.map(({ title }) => title).join(', nor ')}.`);
}
