import { hostsOf } from '@/lib/graph/credentials/destinations';
import { liftSecrets } from '@/lib/graph/secrets/lift';
import { type WorkflowFile, workflowFile } from '@/lib/graph/workflow';
import { fieldOf } from '@/lib/json';
import { type Converted, type Surroundings, shaped } from './format';
import { LiftedSecrets } from './lifted';

/** No name under `.invalid` resolves (RFC 6761), so a key that is limited to this goes nowhere. */
const NO_HOST = 'no-host-yet.invalid';
const FIXED_BEGINNING = /^\s*(?:\{\{ (\w+)\.(\w+) \}\}|\$\{credential\.(\w+)\})/;

/** For `hostsOf` to read: each request with the beginning that a secret or a constant gives its address. */
function withAddresses(file: WorkflowFile, secrets: Map<string, string>): WorkflowFile {
  const constants = new Map(
    file.nodes.flatMap(({ id, type, config }) => (type === 'set' ? [[id, config.values]] : [])),
  );
  const nodes = file.nodes.map((node) => {
    const { url } = node.config;
    if (node.type !== 'http' || typeof url !== 'string') return node;
    const baseUrl = url.replace(FIXED_BEGINNING, (written, id, name, credential) => {
      const value = credential ? secrets.get(credential) : fieldOf(constants.get(id), name);
      return typeof value === 'string' ? value : written;
    });
    return { ...node, config: { ...node.config, baseUrl } };
  });
  return { ...file, nodes };
}

/** Takes each secret out of the workflow and its report, wherever it is repeated, and limits it to its hosts. */
export function secured(converted: Converted, { catalogue, credentials: taken }: Surroundings) {
  const { stranded, ...lifted } = liftSecrets(converted.file, catalogue, taken, converted.secrets);
  const followed = new LiftedSecrets(lifted.secrets, catalogue);
  // A credential's name may be longer than its secret, in a text that was at its limit.
  const file = shaped(workflowFile, followed.follow(converted.file, lifted.file));
  const secrets = new Map([...lifted.secrets, ...converted.secrets]);
  for (const [name, secret] of secrets)
    if (!converted.secrets.has(name)) secrets.set(name, followed.plain(name, secret));
  const remarks = converted.remarks.map((remark) => ({ ...remark, text: lifted.mask(remark.text) }));
  const unsupported = converted.unsupported.map((entry) => ({ ...entry, reason: lifted.mask(entry.reason) }));
  remarks.push(...followed.remarks);
  for (const { node, place, credential } of [...stranded, ...followed.stranded.values()]) {
    const text = `${place} held a secret, and cannot hold a credential. The secret is in the vault as ${credential}.`;
    remarks.push({ node, text });
  }
  const addressed = withAddresses(file, secrets);
  const written = JSON.stringify([file.nodes.map(({ config }) => config), file.notes?.map(({ text }) => text)]);
  const credentials = [...secrets].map(([name, value]) => {
    const hosts = hostsOf(name, addressed);
    if (!hosts) {
      const text = `The file does not say where ${name} may be sent, so it is sent nowhere. To use it, give it its hosts and its secret under Credentials.`;
      remarks.push({ text });
    }
    if (written.includes(JSON.stringify(value.trim()).slice(1, -1)))
      remarks.push({ text: `The value of ${name} could be ordinary text, and was left where else it stands.` });
    return { name, value, hosts: hosts ?? [NO_HOST] };
  });
  return { file, credentials, remarks, unsupported };
}
