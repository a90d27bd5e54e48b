import { Needs } from '@/components/accounts/can';
import { Welcome } from '@/components/welcome/welcome';

export const metadata = { title: 'Get started' };

export default function Page() {
  return (
    <Needs right="manage">
      <Welcome />
    </Needs>
  );
}
