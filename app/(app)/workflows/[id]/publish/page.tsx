import { PublishPage } from '@/components/publish/publish-page';

export const metadata = { title: 'Publish' };

export default function Page() {
  return <PublishPage />;
}
