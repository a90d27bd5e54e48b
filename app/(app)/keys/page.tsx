import { Keys } from '@/components/settings/keys';

export const metadata = { title: 'API keys' };

export default function Page() {
  return <Keys />;
}
