import { LayoutTemplate } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';

export function TemplatesLink({ children }: { children: ReactNode }) {
  return (
    <Button asChild icon={LayoutTemplate}>
      <Link href="/templates" prefetch={false}>
        {children}
      </Link>
    </Button>
  );
}
