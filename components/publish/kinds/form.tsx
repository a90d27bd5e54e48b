import { ExternalLink } from 'lucide-react';
import { Button } from '../../ui/button';
import { Snippet } from '../../ui/copy';
import type { ChannelPanelProps } from '../panel';
import { Part } from '../part';

const asAttribute = (text: string) => text.replace(/[&"<>]/g, (character) => `&#${character.charCodeAt(0)};`);

export function FormPanel({ channel, config, file }: ChannelPanelProps) {
  const url = `${location.origin}/forms/${channel.publicId}`;
  const title = asAttribute(String(config.title ?? file.name));
  return (
    <>
      <Part title="Link" about="Anyone who has it can send the form, without an account.">
        <Snippet text={url} label="Copy the link" />
        <Button asChild icon={ExternalLink} className="justify-self-start">
          <a href={url} target="_blank" rel="noopener">
            Open the form
          </a>
        </Button>
      </Part>
      <Part title="In your own page">
        <Snippet
          text={`<iframe src="${url}" title="${title}" style="width:100%;height:40rem;border:0"></iframe>`}
          label="Copy the HTML"
        />
      </Part>
    </>
  );
}
