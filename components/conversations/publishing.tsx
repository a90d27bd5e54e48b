import { ArrowUpRight, MessagesSquare } from 'lucide-react';
import type { ChannelPanelProps } from '../publish/panel';
import { ChannelSecret } from '../publish/secret';
import { Button } from '../ui/button';
import { Snippet } from '../ui/copy';
import { Link } from '../ui/link';
import { Notice } from '../ui/states';
import { LookEditor } from './look-editor';

const SIGNING = `// On your server. Put the token in the script tag's data-identity attribute.
jwt.sign({ sub: user.id, name: user.name }, secret, { algorithm: 'HS256', expiresIn: '12h' });`;

/** The Publish page's panel for a Web Chat. */
export function ChatPanel(props: ChannelPanelProps) {
  const { channel, config, workflowId } = props;
  const base = `${location.origin}/chat`;
  const page = `${base}/${channel.publicId}`;
  const hasSites = Array.isArray(config.allowedOrigins) && config.allowedOrigins.length > 0;
  return (
    <div className="grid grid-cols-1 gap-6">
      <section className="grid grid-cols-1 gap-2">
        <h3 className="font-medium">Hosted page</h3>
        <Snippet text={page} label="Copy the address" />
        <div className="flex flex-wrap gap-2">
          <Button asChild icon={ArrowUpRight}>
            <a href={page} target="_blank" rel="noreferrer">
              Open the page
            </a>
          </Button>
          <Button asChild variant="ghost" icon={MessagesSquare}>
            <Link href={`/conversations?workflowId=${workflowId}`}>Read its conversations</Link>
          </Button>
        </div>
      </section>
      <section className="grid grid-cols-1 gap-2">
        <h3 className="font-medium">On your site</h3>
        <Snippet
          text={`<script src="${base}/widget.js" data-chat="${channel.publicId}" async></script>`}
          label="Copy the script"
        />
        {!hasSites && <Notice tone="warning">No site may embed this chat yet. Add yours under Allowed sites.</Notice>}
      </section>
      <LookEditor {...props} />
      <section className="grid grid-cols-1 gap-2">
        <h3 className="font-medium">Signed-in visitors</h3>
        <p className="text-muted">
          Sign who the visitor is with this secret, and runs get the claims as <code>user_context</code>. Keep the
          secret out of your pages.
        </p>
        <Snippet text={SIGNING} label="Copy the example" />
        <ChannelSecret channelId={channel.id} />
      </section>
    </div>
  );
}
