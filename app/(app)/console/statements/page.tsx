import { AllStatements } from '@/components/billing/all-statements';

export const metadata = { title: 'Statements' };

export default function Page() {
  return <AllStatements />;
}
