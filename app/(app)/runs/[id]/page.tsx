import { RunPage } from '@/components/runs/run-page';

export const metadata = { title: 'Run' };

export default function Page() {
  return <RunPage />;
}
