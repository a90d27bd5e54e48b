import { FlaskConical } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { describeSeeding } from '@/lib/gallery/seeded';
import type { Seeded } from '@/lib/services/gallery/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { toast } from '../ui/toast';

export function AddDemos() {
  const router = useRouter();
  const seeding = useAction(() => api.post<Seeded>('/demos', {}), {
    refresh: ['/workflows'],
    onSuccess(seeded) {
      toast.success(describeSeeding(seeded));
      if (seeded.added > 0) router.push(`/workflows?${new URLSearchParams({ folder: seeded.folder })}`);
    },
  });
  return (
    <Button icon={FlaskConical} busy={seeding.isPending} onClick={() => seeding.mutate()}>
      Add the AI demos
    </Button>
  );
}
