import { Sparkles } from 'lucide-react';
import type { ImportView } from '@/lib/services/workflows/schema';
import { askToTranslate, copilotHref } from '../studio/copilot/open';
import { Link } from '../ui/link';

function Findings({ title, open, items }: { title: string; open?: boolean; items: { node?: string; text: string }[] }) {
  if (items.length === 0) return null;
  return (
    <details open={open} className="mt-2">
      <summary className="cursor-pointer font-medium">
        {title} ({items.length})
      </summary>
      <ul aria-label={title} className="mt-1 divide-y rounded-md border text-muted">
        {items.map(({ node, text }) => (
          <li key={`${node} ${text}`} className="px-3 py-1.5">
            {node && <code className="mr-1.5 text-ink text-xs">{node}</code>}
            {text}
          </li>
        ))}
      </ul>
    </details>
  );
}

export const isPlain = ({ source, unsupported, remarks, credentials }: ImportView['report']) =>
  source === 'Millrace' && unsupported.length + remarks.length + credentials.length === 0;

export function ImportReport({ imported: { workflowId, report }, open }: { imported: ImportView; open: boolean }) {
  const { source, unsupported, remarks, credentials } = report;
  return (
    <>
      <p className="text-muted">
        A draft from {source}.{' '}
        {unsupported.length > 0
          ? 'It can be published once the nodes below are replaced.'
          : 'Review it, and then publish it.'}
      </p>
      <Findings
        title="Not translated"
        open={open}
        items={unsupported.map(({ node, reason }) => ({ node, text: reason }))}
      />
      <Findings title="To check" open={open} items={remarks} />
      <Findings
        title="Secrets moved to Credentials"
        open={open}
        items={credentials.map((node) => ({ node, text: '' }))}
      />
      {unsupported.length > 0 && (
        <Link
          href={copilotHref(workflowId, askToTranslate(unsupported.map(({ node }) => node)))}
          className="link mt-2 inline-flex items-center gap-1.5"
        >
          <Sparkles aria-hidden className="size-3.5" />
          Translate with Copilot
        </Link>
      )}
    </>
  );
}
