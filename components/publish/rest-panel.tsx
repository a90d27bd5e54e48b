import { compile, sampleOf } from '@/lib/graph/compile';
import { catalogue } from '@/lib/nodes/catalogue';
import { curlExample } from '../studio/call-example';
import { Snippet } from '../ui/copy';
import { Link } from '../ui/link';
import type { ProgramPanelProps } from './panel';

export function RestPanel({ workflowId, file }: ProgramPanelProps) {
  const { inputs, entries } = compile(file, catalogue);
  const sample = entries[0] && sampleOf(entries[0]);
  return (
    <div className="grid grid-cols-1 gap-3">
      <Snippet text={curlExample(location.origin, workflowId, inputs, sample)} label="Copy the command" />
      <p className="text-muted">
        Set <code>MILLRACE_KEY</code> to one of your{' '}
        <Link href="/keys" className="link">
          API keys
        </Link>
        . The answer comes when the run ends or waits for a person, or after 30 seconds. The run goes on either way.
      </p>
    </div>
  );
}
