import { Mail } from '@/components/console/mail';

export const metadata = { title: 'Mail' };

export default function Page() {
  return <Mail />;
}
