import { Variables } from '@/components/settings/variables';

export const metadata = { title: 'Variables' };

export default function Page() {
  return <Variables />;
}
