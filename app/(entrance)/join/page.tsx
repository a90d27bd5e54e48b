import { Join } from '@/components/accounts/join';

export const metadata = { title: 'Invitation' };

export default function Page() {
  return <Join />;
}
