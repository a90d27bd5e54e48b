import { Sparkles } from 'lucide-react';
import { Can } from '@/components/accounts/can';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { isObject } from '@/lib/json';
import { askToTranslate, openCopilot } from '../copilot/open';

/** Texts of several lines, such as code, which JSON would show on one. */
function longTexts(value: unknown, name = ''): [string, string][] {
  if (typeof value === 'string') return value.includes('\n') ? [[name, value]] : [];
  if (Array.isArray(value)) return value.flatMap((item) => longTexts(item, name));
  return isObject(value) ? Object.entries(value).flatMap(([key, member]) => longTexts(member, key)) : [];
}

function Listing({ title, text }: { title: string; text: string }) {
  return (
    <section aria-label={title}>
      <h3 className="flex items-center justify-between font-medium">
        {title}
        <CopyButton text={text} label={`Copy ${title}`} />
      </h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, and so must be reachable by keyboard. */}
      <pre tabIndex={0} className="max-h-72 overflow-auto rounded-md bg-sunken p-2 text-xs">
        {text}
      </pre>
    </section>
  );
}

/** What an imported node was, in place of a form. */
export function Placeholder({ node: { id, config } }: { node: WorkflowNode }) {
  return (
    <>
      <Can right="edit">
        <Button icon={Sparkles} onClick={() => openCopilot(askToTranslate([id]))}>
          Translate with Copilot
        </Button>
      </Can>
      {longTexts(config.original)
        .slice(0, 5)
        .map(([name, text]) => (
          <Listing key={name + text} title={name} text={text} />
        ))}
      <Listing
        title={`Original: ${config.kind ?? 'unknown'}`}
        text={JSON.stringify(config.original ?? null, null, 2)}
      />
    </>
  );
}
