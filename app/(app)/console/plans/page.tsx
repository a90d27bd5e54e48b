import { Plans } from '@/components/billing/plans';

export const metadata = { title: 'Plans' };

export default function Page() {
  return <Plans />;
}
