import { Members } from '@/components/team/members';

export const metadata = { title: 'Members' };

export default function Page() {
  return <Members />;
}
