import { ResetPassword } from '@/components/accounts/forgotten';

export const metadata = { title: 'New password' };

export default function Page() {
  return <ResetPassword />;
}
