import { PROOFS } from '@/lib/nodes/trigger/webhook/definition';
import { Snippet } from '../../ui/copy';
import { Link } from '../../ui/link';
import type { ChannelPanelProps } from '../panel';
import { Part } from '../part';
import { ChannelSecret } from '../secret';
import { webhookExample } from './webhook-example';

const ADVICE: Record<keyof typeof PROOFS, string> = {
  secret: 'The sender gives it as a bearer token, in the header X-Millrace-Secret, or as ?secret= in the address.',
  github:
    "Enter the address and the secret in the repository's webhook settings, with the content type application/json.",
  stripe: 'Add the address as an endpoint in Stripe, and keep the signing secret that Stripe shows in the credential.',
  slack: "Enter the address as the app's Request URL, and keep the app's signing secret in the credential.",
  standard: 'Enter the address at the sender, and keep the secret that it shows, whsec_…, in the credential.',
  hmac: 'The sender signs the body with the secret, and sends the result in hex or base64.',
  none: 'Anyone who has the address can start runs. Keep it as you would a password.',
};

export function WebhookPanel({ channel, config }: ChannelPanelProps) {
  if (!channel.publicId) return <p className="text-muted">Only those who may start runs see a webhook’s address.</p>;
  const url = `${location.origin}/hooks/${channel.publicId}`;
  const proof = config.proof as keyof typeof PROOFS;
  const example = webhookExample(url, config);
  const usesCredential = proof !== 'secret' && typeof config.credential === 'string';
  return (
    <>
      <Part title="Address" about={`It takes ${config.method} requests, and stays the same when you publish again.`}>
        <Snippet text={url} label="Copy the address" />
      </Part>
      <Part title={PROOFS[proof]} about={ADVICE[proof]}>
        {proof !== 'none' &&
          (usesCredential ? (
            <p>
              The secret is the credential{' '}
              <Link href="/credentials" className="link">
                {String(config.credential)}
              </Link>
              .
            </p>
          ) : (
            <ChannelSecret channelId={channel.id} />
          ))}
      </Part>
      {example && (
        <Part title="Try it" about={proof !== 'none' && 'Set SECRET in your shell first.'}>
          <Snippet text={example} label="Copy the command" />
        </Part>
      )}
    </>
  );
}
