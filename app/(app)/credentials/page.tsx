import { Credentials } from '@/components/settings/credentials';

export const metadata = { title: 'Credentials' };

export default function Page() {
  return <Credentials />;
}
