'use client';

import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { listModels } from '../models/calls';
import { useOffers } from '../models/offered';
import { OFFERED, OWN_PROVIDERS, PROVIDERS } from '../models/providers';
import { Link } from '../ui/link';
import { Skeleton } from '../ui/states';
import { Connect, type Source } from './connect';
import { Finish } from './finish';

function Step({ number, title, children }: { number: number; title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="card grid grid-cols-1 gap-4 p-4 sm:p-5">
      <h2 className="flex items-center gap-2.5 font-semibold">
        <span aria-hidden className="grid size-5 place-items-center rounded-full bg-accent-soft text-accent text-xs">
          {number}
        </span>
        {title}
      </h2>
      {children}
    </section>
  );
}

function Providers({
  value,
  hasOffers,
  onChange,
}: {
  value: string;
  hasOffers: boolean;
  onChange(provider: string): void;
}) {
  const offered = PROVIDERS.filter((provider) => hasOffers && provider.value === OFFERED);
  return (
    <fieldset
      aria-label="Provider"
      className={hasOffers ? 'grid grid-cols-2 gap-2 sm:grid-cols-3' : 'flex flex-wrap gap-2'}
    >
      {[...offered, ...OWN_PROVIDERS].map((provider) => (
        <label
          key={provider.value}
          className="relative grid h-10 flex-auto place-items-center rounded-md border border-line-strong px-3 font-medium hover:bg-hover has-checked:border-accent has-checked:bg-accent-soft has-checked:text-accent has-focus-visible:outline-2 has-focus-visible:outline-accent has-focus-visible:outline-offset-1"
        >
          <input
            type="radio"
            name="provider"
            className="absolute inset-0 cursor-pointer appearance-none outline-none"
            checked={provider.value === value}
            onChange={() => onChange(provider.value)}
          />
          {provider.label}
        </label>
      ))}
    </fieldset>
  );
}

/** Ollama needs nothing to be typed, so it is looked for as soon as it is chosen. */
const unasked = (provider: string) => (provider === 'ollama' ? { provider } : undefined);

function Guide({ offered }: { offered: string[] }) {
  const [provider, setProvider] = useState(offered.length > 0 ? OFFERED : 'ollama');
  const [source, setSource] = useState<Source | undefined>(unasked(provider));
  const models = useQuery({
    queryKey: ['welcome', source],
    queryFn: ({ signal }) => listModels({ ...source }, signal),
    enabled: source !== undefined,
    retry: false,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  function choose(next: string): void {
    setProvider(next);
    setSource(unasked(next));
  }
  function connect(next: Source): void {
    if (JSON.stringify(next) === JSON.stringify(source)) models.refetch();
    else setSource(next);
  }
  const names = (models.isSuccess && models.data) || [];
  // A provider may take chat calls although it lists nothing, so a name can always be typed. Ollama always lists.
  const canFinish = source && (provider === 'ollama' ? names.length > 0 : !models.isPending);
  return (
    <div className="mx-auto grid w-full max-w-2xl grid-cols-1 gap-4 p-4 pb-16 md:px-8 md:pt-14">
      <header className="mb-2">
        <h1 className="font-semibold text-xl tracking-tight">Chat with your first agent</h1>
        <p className="mt-1 text-muted">
          Connect a model, and Millrace makes an agent that you can talk to and build on.
        </p>
      </header>
      <Step number={1} title="Where does your model run?">
        <Providers value={provider} hasOffers={offered.length > 0} onChange={choose} />
        {provider === OFFERED ? (
          <p className="text-muted">The operator of this installation provides these. You need no key.</p>
        ) : (
          <Connect
            key={provider}
            provider={provider}
            models={models}
            onConnect={connect}
            onEdit={() => setSource(undefined)}
          />
        )}
      </Step>
      <Step number={2} title="Choose a model">
        {provider === OFFERED && <Finish source={{ provider }} names={offered} />}
        {canFinish && <Finish key={JSON.stringify([source, names])} source={source} names={names} />}
        {!canFinish &&
          provider !== OFFERED &&
          (models.isFetching ? <Skeleton rows={1} /> : <p className="text-faint">Connect first.</p>)}
      </Step>
      <Link href="/workflows" className="link justify-self-center">
        Skip for now
      </Link>
    </div>
  );
}

export function Welcome() {
  const offers = useOffers('chat');
  return offers ? <Guide offered={offers.map(({ name }) => name)} /> : null;
}
