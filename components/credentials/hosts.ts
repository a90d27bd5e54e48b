import { isTemplate } from '@/lib/expression';
import { ANY_HOST, hostOf } from '@/lib/graph/credentials/hosts';
import { asText, type JsonObject } from '@/lib/json';

const PROVIDER_HOSTS: Record<string, string> = {
  ollama: '127.0.0.1:11434',
  'ollama-cloud': 'ollama.com',
  openai: 'api.openai.com',
  anthropic: 'api.anthropic.com',
};

export const describeHosts = (hosts: string[]) => (hosts.includes(ANY_HOST) ? 'any host' : hosts.join(', '));

export const splitHosts = (text: string) => text.split(/[\s,]+/).filter(Boolean);

/** Where a config with these fields sends its key, if that can be told before a run. */
export function hostFor({ provider, baseUrl, url }: JsonObject = {}): string | undefined {
  const address = asText(baseUrl || url || '');
  if (!address) return PROVIDER_HOSTS[asText(provider ?? '')];
  const parsed = isTemplate(address) ? null : URL.parse(address);
  return parsed ? hostOf(parsed) : undefined;
}
