import { Activity } from 'lucide-react';
import { useState } from 'react';
import { LongText } from '@/components/runs/value-parts';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { findNode } from '@/lib/graph/editing/nodes';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import type { WorkflowView } from '@/lib/services/workflows/schema';
import { FlowViewer } from './viewer';

function NodeSettings({ node }: { node: WorkflowNode }) {
  const definition = catalogue.get(node.type);
  const settings = Object.entries({ ...node.config, 'Saved as': node.saveAs, 'On error': node.onError })
    .filter(([, value]) => value !== undefined && value !== '')
    .map(([name, value]) => ({
      label: definition?.fields.find((field) => field.name === name)?.label ?? name,
      text: typeof value === 'string' ? value : JSON.stringify(value, null, 2),
    }));
  return (
    <>
      <h2 className="wrap-anywhere font-semibold">{node.label ?? definition?.title ?? node.type}</h2>
      <p className="text-muted text-xs">
        <code>{node.id}</code> · {definition?.summary}
      </p>
      <dl className="mt-4 grid grid-cols-1 gap-3">
        {settings.map(({ label, text }) => (
          <div key={label}>
            <dt className="mb-1 font-medium">{label}</dt>
            <dd className="rounded-md border bg-sunken px-2 py-1">
              <LongText text={text} first={4000} className="font-mono text-xs leading-5" />
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}

/** The Studio for a member who cannot edit. */
export function Reader({ workflow: { id, file, publishedVersion, hasChanges } }: { workflow: WorkflowView }) {
  const [selected, setSelected] = useState<string>();
  const node = selected === undefined ? undefined : findNode(file, selected);
  return (
    <div className="flex h-full min-h-0 flex-col">
      <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-2 border-b px-4 py-1.5">
        <title>{`${file.name} · Millrace`}</title>
        <Link href="/workflows" className="text-muted hover:text-ink max-sm:hidden">
          Workflows{' '}
          <span aria-hidden className="ml-1 text-line-strong">
            /
          </span>
        </Link>
        <h1 className="max-w-80 truncate font-semibold max-sm:basis-full">{file.name}</h1>
        {publishedVersion !== null && <Badge tone="success">Version {publishedVersion} live</Badge>}
        {hasChanges && <Badge>Unpublished draft</Badge>}
        <Badge tone="info">Read only</Badge>
        <Button asChild variant="ghost" icon={Activity} className="ml-auto">
          <Link href={`/runs?workflowId=${id}`}>Runs</Link>
        </Button>
      </header>
      <div className="flex min-h-0 flex-1 max-md:flex-col">
        <div className="min-h-0 min-w-0 flex-1">
          <FlowViewer file={file} selected={selected} onSelect={setSelected} />
        </div>
        <section
          aria-label="Settings"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
          tabIndex={0}
          className="shrink-0 overflow-y-auto p-4 -outline-offset-2 max-md:h-2/5 max-md:border-t md:w-80 md:border-l"
        >
          {node ? (
            <NodeSettings node={node} />
          ) : (
            <div className="grid gap-3 text-muted">
              {file.description && <p className="wrap-anywhere text-ink">{file.description}</p>}
              <p>Choose a node to see its settings. Changing or testing a workflow takes the editor role.</p>
            </div>
          )}
        </section>
      </div>
    </div>
  );
}
