import { WelcomeOffer } from '@/components/welcome/offer';
import { WorkflowList } from '@/components/workflows/workflow-list';

export const metadata = { title: 'Workflows' };

export default function Page() {
  return (
    <>
      <WelcomeOffer />
      <WorkflowList />
    </>
  );
}
