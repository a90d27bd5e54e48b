import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from './button';
import { toast } from './toast';

/** `text` may be a function, so that a large value becomes text only when it is asked for. */
export function CopyButton({ text, label = 'Copy' }: { text: string | (() => string); label?: string }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    try {
      await navigator.clipboard.writeText(typeof text === 'string' ? text : text());
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast.error('The browser did not allow copying. Select the text and copy it yourself.');
    }
  }
  return <IconButton size="sm" icon={copied ? Check : Copy} label={copied ? 'Copied' : label} onClick={copy} />;
}

export function Snippet({ text, label }: { text: string; label?: string }) {
  return (
    <div className="flex items-start gap-2 rounded-md border bg-sunken p-2 pl-3">
      <pre className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap py-0.5 text-xs leading-5">{text}</pre>
      <CopyButton text={text} label={label} />
    </div>
  );
}
