import { Conversations } from '@/components/conversations/conversations';

export const metadata = { title: 'Conversations' };

export default function Page() {
  return <Conversations />;
}
