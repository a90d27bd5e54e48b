import { aiModel } from '@/lib/nodes/ai/ai-model/definition';

const { choices = [], titles } = aiModel.fields.find(({ name }) => name === 'provider') ?? {};

export const PROVIDERS = choices.map((value) => ({ value, label: titles?.[value] ?? value }));

export const OFFERED = 'offered';

/** Those that take an address and a key. */
export const OWN_PROVIDERS = PROVIDERS.filter(({ value }) => value !== OFFERED);

/** What a provider's key is called in Credentials. */
export const keyNameFor = (provider: unknown) => `${provider === 'generic-url' ? 'model' : provider} API key`;
