'use client';

import { History, Inbox as InboxIcon } from 'lucide-react';
import type { ApprovalView } from '@/lib/services/approvals/schema';
import { useApiList } from '../api/queries';
import { Page } from '../shell/page';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { Tab, TabList, TabPanel, Tabs } from '../ui/tabs';
import { ApprovalCard } from './approval-card';
import { OpenApprovals } from './open-approvals';

const EMPTY = {
  open: (
    <EmptyState icon={InboxIcon} title="Nothing is waiting for you">
      When a run needs a person’s answer, it pauses and the question appears here.
    </EmptyState>
  ),
  closed: (
    <EmptyState icon={History} title="No decisions yet">
      Each decision is kept here, with who made it and when.
    </EmptyState>
  ),
};

function Approvals({ status }: { status: keyof typeof EMPTY }) {
  const query = useApiList<ApprovalView>('/approvals', { search: { status }, refetchInterval: 5000 });
  return (
    <div className="mt-4 grid grid-cols-1 gap-3">
      <Listing query={query} empty={EMPTY[status]}>
        {(approvals) =>
          status === 'open' ? (
            <OpenApprovals approvals={approvals} />
          ) : (
            approvals.map((approval) => <ApprovalCard key={approval.id} approval={approval} />)
          )
        }
      </Listing>
    </div>
  );
}

export function Inbox() {
  return (
    <Page narrow title="Approvals" description="Questions from runs that are waiting for a person.">
      <Tabs defaultValue="open">
        <TabList aria-label="Approvals">
          <Tab value="open">Open</Tab>
          <Tab value="closed">Decided</Tab>
        </TabList>
        <TabPanel value="open">
          <Approvals status="open" />
        </TabPanel>
        <TabPanel value="closed">
          <Approvals status="closed" />
        </TabPanel>
      </Tabs>
    </Page>
  );
}
