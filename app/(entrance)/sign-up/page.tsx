import { SignUp } from '@/components/accounts/new-account';

export const metadata = { title: 'Create an account' };

export default function Page() {
  return <SignUp />;
}
