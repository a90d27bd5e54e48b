import { Caps } from '@/components/usage/caps';

export const metadata = { title: 'Caps' };

export default function Page() {
  return <Caps />;
}
