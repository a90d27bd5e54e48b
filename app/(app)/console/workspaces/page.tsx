import { Workspaces } from '@/components/console/workspaces';

export const metadata = { title: 'All workspaces' };

export default function Page() {
  return <Workspaces />;
}
