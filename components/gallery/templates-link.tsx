import { LayoutTemplate } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';

export function TemplatesLink({ className, children }: { className?: string; children: ReactNode }) {
  return (
    <Button asChild icon={LayoutTemplate} className={className}>
      <Link href="/templates" prefetch={false}>
        {children}
      </Link>
    </Button>
  );
}
