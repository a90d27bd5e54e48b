import { Reference } from '@/components/reference/reference';

export const metadata = { title: 'API reference' };

export default function Page() {
  return <Reference />;
}
