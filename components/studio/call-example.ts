import { type InputField, isRequired } from '@/lib/graph/inputs';

const SAMPLES: Record<InputField['type'], unknown> = {
  any: 'text',
  text: 'text',
  number: 1,
  boolean: true,
  list: [],
  object: {},
  file: 'ID_OF_AN_UPLOADED_FILE',
};

export const shellQuoted = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** A request with an API key, and with a JSON body if one is given. */
export function curlCommand(method: string, url: string, body?: unknown): string {
  const isImplied = method === (body === undefined ? 'GET' : 'POST');
  return [
    `curl ${isImplied ? '' : `-X ${method} `}${shellQuoted(url)}`,
    '-H "Authorization: Bearer $MILLRACE_KEY"',
    ...(body === undefined ? [] : ["-H 'Content-Type: application/json'", `-d ${shellQuoted(JSON.stringify(body))}`]),
  ].join(' \\\n  ');
}

/** A command that runs the published workflow, on its trigger's sample, or else on one for each input that it needs. */
export function curlExample(origin: string, workflowId: string, inputs: InputField[], sample?: unknown): string {
  const input = sample ?? Object.fromEntries(inputs.filter(isRequired).map(({ name, type }) => [name, SAMPLES[type]]));
  return curlCommand('POST', `${origin}/api/v1/workflows/${workflowId}/runs?wait=30`, { input });
}
