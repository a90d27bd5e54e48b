import { Calls } from '@/components/usage/calls';

export const metadata = { title: 'Calls' };

export default function Page() {
  return <Calls />;
}
