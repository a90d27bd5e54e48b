import { Overview } from '@/components/usage/overview';

export const metadata = { title: 'Usage' };

export default function Page() {
  return <Overview />;
}
