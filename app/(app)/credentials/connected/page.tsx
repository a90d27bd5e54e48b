import { Connected } from '@/components/credentials/connected';

export const metadata = { title: 'Connect a credential' };

export default function Page() {
  return <Connected />;
}
