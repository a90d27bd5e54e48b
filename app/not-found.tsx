import { Standalone } from '@/components/shell/standalone';
import { Link } from '@/components/ui/link';

export default function NotFound() {
  return (
    <Standalone>
      <h1 className="font-semibold text-lg tracking-tight">No such page</h1>
      <p className="mt-1 text-muted">
        The address may be mistyped.{' '}
        <Link href="/workflows" className="link">
          Go to your workflows
        </Link>
      </p>
    </Standalone>
  );
}
