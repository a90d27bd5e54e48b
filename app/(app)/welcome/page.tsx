import { Welcome } from '@/components/welcome/welcome';

export const metadata = { title: 'Get started' };

export default function Page() {
  return <Welcome />;
}
