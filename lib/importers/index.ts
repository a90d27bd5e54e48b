import { MillraceError } from '@/lib/errors';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { anythingLlm } from './anythingllm';
import { dify } from './dify';
import type { Format, ImportReport, Surroundings } from './format';
import { secured } from './keys';
import { millrace } from './millrace';
import { n8n } from './n8n';
import { readDocument } from './yaml';

const FORMATS: Format[] = [millrace, anythingLlm, dify, n8n];

interface Imported {
  file: WorkflowFile;
  report: ImportReport;
  credentials: { name: string; value: string; hosts: string[] }[];
}

/** The format is recognised from the content, never from the file's name. */
export function importWorkflow(bytes: Uint8Array, surroundings: Surroundings): Imported {
  const document = readDocument(bytes);
  const format = FORMATS.find((candidate) => candidate.recognises(document));
  if (!format)
    throw new MillraceError('UNKNOWN_FORMAT', `The file is not ${FORMATS.map(({ title }) => title).join(', nor ')}.`);
  const { file, credentials, unsupported, remarks } = secured(format.convert(document, surroundings), surroundings);
  return {
    file,
    credentials,
    report: { source: format.source, unsupported, remarks, credentials: credentials.map(({ name }) => name) },
  };
}
