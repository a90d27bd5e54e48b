import { aiModel } from '@/lib/nodes/ai/ai-model/definition';

const { choices = [], titles } = aiModel.fields.find(({ name }) => name === 'provider') ?? {};

export const PROVIDERS = choices.map((value) => ({ value, label: titles?.[value] ?? value }));

/** What a provider's key is called in Credentials. */
export const keyNameFor = (provider: unknown) => `${provider === 'generic-url' ? 'model' : provider} API key`;
