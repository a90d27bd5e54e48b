import { ANY_HOST } from '@/lib/graph/credentials/hosts';

export const describeHosts = (hosts: string[]) => (hosts.includes(ANY_HOST) ? 'any host' : hosts.join(', '));

export const splitHosts = (text: string) => text.split(/[\s,]+/).filter(Boolean);
