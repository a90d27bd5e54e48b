import { Models } from '@/components/console/models';

export const metadata = { title: 'Offered models' };

export default function Page() {
  return <Models />;
}
