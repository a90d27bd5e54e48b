'use client';

import { Sparkles, X } from 'lucide-react';
import { useState } from 'react';
import { useCan } from '../accounts/use-can';
import { useMe } from '../accounts/use-me';
import { useDefaultModel } from '../models/default-model';
import { useOffers } from '../models/offered';
import { Button, IconButton } from '../ui/button';
import { Link } from '../ui/link';

function Offer({ workspaceId }: { workspaceId: string }) {
  const key = `millrace.welcome.${workspaceId}`;
  const [dismissed, setDismissed] = useState(() => localStorage.getItem(key) !== null);
  const hasOffers = Boolean(useOffers('chat')?.length);
  function dismiss(): void {
    localStorage.setItem(key, 'dismissed');
    setDismissed(true);
  }
  if (dismissed) return null;
  return (
    <section aria-label="Get started" className="flex items-center gap-3 border-b bg-accent-soft px-4 py-2 md:px-8">
      <Sparkles aria-hidden className="size-4 shrink-0 text-accent max-sm:hidden" />
      <p className="min-w-0 flex-1">
        <strong className="font-semibold">Chat with your first agent.</strong>{' '}
        <span className="text-muted max-sm:hidden">
          {hasOffers ? 'A model is ready for you here.' : 'All it takes is Ollama, or a key from a provider.'}
        </span>
      </p>
      <Button asChild variant="primary" size="sm">
        <Link href="/welcome">Set up a model</Link>
      </Button>
      <IconButton size="sm" icon={X} label="Not now" onClick={dismiss} />
    </section>
  );
}

/** Leads a workspace that has no default model to the guide. */
export function WelcomeOffer() {
  const workspace = useMe()?.workspace;
  const canManage = useCan('manage');
  return useDefaultModel() === null && canManage && workspace ? (
    <Offer key={workspace.id} workspaceId={workspace.id} />
  ) : null;
}
