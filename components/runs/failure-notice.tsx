import type { Failure } from '@/lib/errors';
import { Notice } from '../ui/states';

export function FailureNotice({ failure }: { failure: Failure }) {
  return (
    <Notice>
      <p className="whitespace-pre-wrap">{failure.message}</p>
      <p className="mt-0.5 font-mono text-xs">{failure.code}</p>
    </Notice>
  );
}
