import { Studio } from '@/components/studio/studio';

export default async function WorkflowPage({ params }: { params: Promise<{ id: string }> }) {
  return <Studio id={(await params).id} />;
}
