import { Needs } from '@/components/accounts/can';
import { Keys } from '@/components/settings/keys';

export const metadata = { title: 'API keys' };

export default function Page() {
  return (
    <Needs right="manage">
      <Keys />
    </Needs>
  );
}
