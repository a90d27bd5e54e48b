import { useFragment } from '../use-fragment';

export const useLinkToken = () => new URLSearchParams(useFragment()).get('token') ?? '';
