'use client';

import { ErrorState } from '@/components/ui/states';

export default function PageError({ error }: { error: Error }) {
  return <ErrorState error={error} onRetry={() => location.reload()} />;
}
