import { Setup } from '@/components/accounts/new-account';

export const metadata = { title: 'Set up' };

export default function Page() {
  return <Setup />;
}
