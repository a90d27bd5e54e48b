import { MillraceError } from '@/lib/errors';
import { hostOf } from '@/lib/graph/credentials/hosts';
import { liftSecrets } from '@/lib/graph/secrets';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { anythingLlm } from './anythingllm';
import type { Format, ImportReport, Surroundings } from './format';
import { readJson } from './json';
import { millrace } from './millrace';

const FORMATS: Format[] = [millrace, anythingLlm];

interface Imported {
  file: WorkflowFile;
  report: ImportReport;
  credentials: { name: string; value: string; hosts: string[] | undefined }[];
}

/** Undefined unless every node that uses the credential spells out its host. */
function hostsOf(name: string, { nodes }: WorkflowFile): string[] | undefined {
  const users = nodes.filter(({ config }) => JSON.stringify(config).includes(`\${credential.${name}}`));
  const urls = users.map(({ config }) =>
    URL.parse(/^https?:\/\/[\w.:-]+(?=[/?]|$)/.exec(String(config.url ?? config.baseUrl))?.[0] ?? ''),
  );
  return urls.length > 0 && urls.every((url) => url !== null) ? [...new Set(urls.map(hostOf))] : undefined;
}

/** The format is recognised from the content, never from the file's name. */
export function importWorkflow(bytes: Uint8Array, surroundings: Surroundings): Imported {
  const document = readJson(bytes);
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
