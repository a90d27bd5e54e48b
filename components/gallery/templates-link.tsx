import { LayoutTemplate } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { Link } from '../ui/link';

export function TemplatesLink({ className, children }: { className?: string; children: ReactNode }) {
  return (
    <Button asChild icon={LayoutTemplate} className={className}>
      <Link href="/templates">{children}</Link>
    </Button>
  );
}
