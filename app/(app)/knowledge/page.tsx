import { StoreList } from '@/components/knowledge/store-list';

export const metadata = { title: 'Knowledge' };

export default function Page() {
  return <StoreList />;
}
