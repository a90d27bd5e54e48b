import { Forgotten } from '@/components/accounts/forgotten';

export const metadata = { title: 'Reset your password' };

export default function Page() {
  return <Forgotten />;
}
