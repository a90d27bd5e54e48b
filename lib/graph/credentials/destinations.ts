// Where a config sends its keys, as far as that can be told before a run.
import { asText, isObject, type JsonObject } from '@/lib/json';
import type { WorkflowFile } from '../workflow';
import { hostOf } from './hosts';

const PROVIDER_HOSTS = new Map([
  ['ollama', '127.0.0.1:11434'],
  ['ollama-cloud', 'ollama.com'],
  ['openai', 'api.openai.com'],
  ['anthropic', 'api.anthropic.com'],
  ['brave', 'api.search.brave.com'],
  ['tavily', 'api.tavily.com'],
]);

/** An address's beginning, if no template can change its host. */
const ORIGIN = /^\s*https?:\/\/[^/?#{}]+(?=[/?#]|$)/i;

export function hostFor({ provider, baseUrl, url }: JsonObject = {}): string | undefined {
  const address = asText(baseUrl || url || '');
  if (!address) return PROVIDER_HOSTS.get(asText(provider ?? ''));
  const parsed = URL.parse(ORIGIN.exec(address)?.[0] ?? '');
  return parsed ? hostOf(parsed) : undefined;
}

/** Tools and fallback models have addresses of their own. */
function partsOf({ tools, models, config, ...own }: JsonObject): JsonObject[] {
  return [own, ...[tools, models, config].flat().filter(isObject).flatMap(partsOf)];
}

/** Undefined unless every place that uses the credential spells out its host. */
export function hostsOf(name: string, { nodes }: WorkflowFile): string[] | undefined {
  const hosts = nodes
    .flatMap(({ config }) => partsOf(config))
    .filter((part) => JSON.stringify(part).includes(`\${credential.${name}}`))
    .map(hostFor);
  return hosts.length > 0 && hosts.every((host) => host !== undefined) ? [...new Set(hosts)] : undefined;
}
