import { Workspace } from '@/components/console/workspace';

export const metadata = { title: 'Workspace' };

export default function Page() {
  return <Workspace />;
}
