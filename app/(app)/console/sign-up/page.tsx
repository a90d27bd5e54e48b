import { SignUpPolicy } from '@/components/console/sign-up';

export const metadata = { title: 'Sign-up' };

export default function Page() {
  return <SignUpPolicy />;
}
