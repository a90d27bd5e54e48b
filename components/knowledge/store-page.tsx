'use client';

import { SearchX } from 'lucide-react';
import { useParams, useSearchParams } from 'next/navigation';
import { useEffect, useEffectEvent, useState } from 'react';
import { asText } from '@/lib/json';
import type { ActivityView } from '@/lib/services/knowledge/ingestion/schema';
import type { StoreView } from '@/lib/services/knowledge/schema';
import { Can } from '../accounts/can';
import { useCan } from '../accounts/use-can';
import { useApi, useRefresh } from '../api/queries';
import { formatCost, formatCount } from '../format';
import { Cost } from '../runs/fact-list';
import { setSearchParams } from '../search-params';
import { Page } from '../shell/page';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Link } from '../ui/link';
import { EmptyState, ErrorState, Notice, Skeleton } from '../ui/states';
import { Tab, TabList, TabPanel, Tabs } from '../ui/tabs';
import { AddAddress } from './add-address';
import { AddFiles } from './add-files';
import { BACKENDS, Move } from './backend';
import { Ingestions } from './ingestions';
import { QueryPanel } from './query-panel';
import { Sources } from './sources';
import { type Changes, StoreSettings } from './store-settings';

const TABS = ['ingestion', 'sources', 'query', 'settings'] as const;
const REFRESH_MS = { busy: 700, idle: 15_000 };

/** Reads all that is shown of the store again: often while it changes, and once more when it has stopped. */
function useFollowing(path: string, isBusy: boolean): void {
  const refresh = useRefresh();
  const again = useEffectEvent(() => refresh(path));
  useEffect(() => {
    let isFollowing = true;
    let timer: ReturnType<typeof setTimeout>;
    const wait = () => {
      if (isFollowing) timer = setTimeout(next, REFRESH_MS[isBusy ? 'busy' : 'idle']);
    };
    const next = () => (document.hidden ? wait() : again().then(wait));
    wait();
    return () => {
      isFollowing = false;
      clearTimeout(timer);
      if (isBusy) void again();
    };
  }, [isBusy]);
}

function Figures({ store, activity }: { store: StoreView; activity: ActivityView | undefined }) {
  const { usd, tokens } = store.budget;
  const spent = activity?.spent;
  const figures = [
    ['Sources', formatCount(store.sources)],
    ['Chunks', formatCount(store.chunks)],
    ['Tokens this month', spent && formatCount(spent.totalTokens), tokens && formatCount(tokens)],
    ['Cost this month', spent && <Cost key="cost" costUsd={spent.costUsd} />, usd && formatCost(usd)],
  ] as const;
  return (
    <dl className="grid grid-cols-2 gap-2 tabular-nums sm:gap-3 lg:grid-cols-4">
      {figures.map(([name, figure, limit]) => (
        <div key={name} className="card px-4 py-3">
          <dt className="text-faint text-xs">{name}</dt>
          <dd className="mt-0.5 flex min-h-6 flex-wrap items-baseline gap-x-1.5 font-semibold text-base">
            {figure} {limit && <span className="font-normal text-muted text-sm">of {limit}</span>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Store({ store }: { store: StoreView }) {
  const path = `/stores/${store.id}`;
  const activity = useApi<ActivityView>(`${path}/activity`).data;
  useFollowing(path, Boolean(activity?.unfinished || store.move));
  const asked = useSearchParams().get('tab');
  const opens = { ingestion: true, sources: true, query: useCan('run'), settings: useCan('edit') };
  const tab = TABS.find((name) => name === asked && opens[name]) ?? 'ingestion';
  const show = (name: string) => setSearchParams({ tab: name === 'ingestion' ? undefined : name, source: undefined });
  // Kept above the tabs, so that a look at another one, or a dropped file, loses no edit.
  const [changes, setChanges] = useState<Changes>();
  const facts = [
    asText(store.model.model),
    store.dimensions && `${store.dimensions} dimensions`,
    `${BACKENDS[store.backend.type].name} backend`,
  ];
  return (
    <Page
      title={
        <>
          <Link href="/knowledge" className="font-normal text-muted hover:text-ink">
            Knowledge
          </Link>
          <span aria-hidden className="px-2 font-normal text-line-strong">
            /
          </span>
          {store.name}
        </>
      }
      description={
        <>
          {store.description}
          <span className="wrap-anywhere block text-faint text-xs leading-5">{facts.filter(Boolean).join(' · ')}</span>
        </>
      }
      actions={
        <Can right="edit">
          <AddAddress path={path} onAdded={() => show('ingestion')} />
          <AddFiles store={store} onAdding={() => show('ingestion')} />
        </Can>
      }
    >
      {!store.modelReachable && (
        <Notice tone="warning">
          Its model’s key was written in a workflow, and is not kept. Choose an API key in the store’s Settings tab.
        </Notice>
      )}
      {store.backendError && <Notice>{store.backendError}</Notice>}
      <div className={tab === 'ingestion' ? undefined : 'max-sm:hidden'}>
        <Figures store={store} activity={activity} />
      </div>
      {tab !== 'settings' && <Move store={store} />}
      <Tabs value={tab} onValueChange={show} className="*:[[role=tabpanel]]:pt-4">
        <TabList aria-label="Parts of the store">
          <Tab value="ingestion">
            Ingestion {Boolean(activity?.unfinished) && <Badge tone="info">{activity?.unfinished}</Badge>}
          </Tab>
          <Tab value="sources">Sources</Tab>
          {opens.query && <Tab value="query">Query</Tab>}
          {opens.settings && <Tab value="settings">Settings</Tab>}
        </TabList>
        <TabPanel value="ingestion">
          <Ingestions path={path} failed={activity?.failed ?? 0} />
        </TabPanel>
        <TabPanel value="sources">
          <Sources path={path} />
        </TabPanel>
        {/* It stays mounted, so that a query is still there after a look at a source. */}
        <TabPanel value="query" forceMount className="data-[state=inactive]:hidden">
          <QueryPanel path={path} />
        </TabPanel>
        <TabPanel value="settings">
          <StoreSettings store={store} changes={changes} setChanges={setChanges} />
        </TabPanel>
      </Tabs>
    </Page>
  );
}

export function StorePage() {
  const { id } = useParams<{ id: string }>();
  const { data, error, refetch } = useApi<StoreView>(`/stores/${id}`);
  const isGone = error?.status === 404;
  if (data && !isGone) return <Store key={id} store={data} />;
  const back = (
    <Button asChild>
      <Link href="/knowledge">All stores</Link>
    </Button>
  );
  return (
    <Page title="Knowledge">
      {isGone && (
        <EmptyState icon={SearchX} title="No such store" action={back}>
          It may have been deleted, or belong to another workspace.
        </EmptyState>
      )}
      {!isGone && (error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />)}
    </Page>
  );
}
