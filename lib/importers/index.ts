import { MillraceError } from '@/lib/errors';
import { hostsOf } from '@/lib/graph/credentials/destinations';
import { liftSecrets } from '@/lib/graph/secrets/lift';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { anythingLlm } from './anythingllm';
import { dify } from './dify';
import type { Format, ImportReport, Surroundings } from './format';
import { millrace } from './millrace';
import { n8n } from './n8n';
import { readDocument } from './yaml';

const FORMATS: Format[] = [millrace, anythingLlm, dify, n8n];

interface Imported {
  file: WorkflowFile;
  report: ImportReport;
  credentials: { name: string; value: string; hosts: string[] | undefined }[];
}

/** The format is recognised from the content, never from the file's name. */
export function importWorkflow(bytes: Uint8Array, surroundings: Surroundings): Imported {
  const document = readDocument(bytes);
  const format = FORMATS.find((candidate) => candidate.recognises(document));
  if (!format)
    throw new MillraceError('UNKNOWN_FORMAT', `The file is not ${FORMATS.map(({ title }) => title).join(', nor ')}.`);
  const { secrets, unsupported, remarks, ...converted } = format.convert(document, surroundings);
  const lifted = liftSecrets(
    converted.file,
    surroundings.catalogue,
    new Set([...surroundings.credentials, ...secrets.keys()]),
  );
  const { file } = lifted;
  for (const { node, place, credential } of lifted.stranded) {
    remarks.push({
      node,
      text: `${place} held a secret, and cannot hold a credential. The secret is in the vault as ${credential}.`,
    });
  }
  const credentials = [...secrets, ...lifted.secrets].map(([name, value]) => ({
    name,
    value,
    hosts: hostsOf(name, file),
  }));
  return {
    file,
    credentials,
    report: { source: format.source, unsupported, remarks, credentials: credentials.map(({ name }) => name) },
  };
}
