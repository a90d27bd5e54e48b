import { StorePage } from '@/components/knowledge/store-page';

export const metadata = { title: 'Store' };

export default function Page() {
  return <StorePage />;
}
