import { Health } from '@/components/console/health';

export const metadata = { title: 'Health' };

export default function Page() {
  return <Health />;
}
