import { WorkspaceBilling } from '@/components/billing/billing';

export const metadata = { title: 'Statements' };

export default function Page() {
  return <WorkspaceBilling />;
}
