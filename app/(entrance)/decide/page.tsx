import { LinkedApproval } from '@/components/approvals/linked-approval';

export const metadata = { title: 'Decide' };

export default function Page() {
  return <LinkedApproval />;
}
