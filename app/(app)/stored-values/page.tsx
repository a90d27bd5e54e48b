import { StoredValues } from '@/components/stored-values/stored-values';

export const metadata = { title: 'Stored values' };

export default function Page() {
  return <StoredValues />;
}
