'use client';

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { Tooltip } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { ConfirmDialog } from '../ui/confirm';
import { Toaster } from '../ui/toast';

function createClient(): QueryClient {
  // The shell then learns whether the session has ended, the membership has, or the role has changed.
  const onRefusal = ({ status }: { status: number }): void => {
    if (status === 401 || status === 403) void client.invalidateQueries({ queryKey: ['me'] });
  };
  const client = new QueryClient({
    queryCache: new QueryCache({ onError: (error, { queryKey }) => queryKey[0] === 'me' || onRefusal(error) }),
    mutationCache: new MutationCache({ onError: onRefusal }),
    defaultOptions: {
      // The server is often on this machine, and then it answers although the browser is offline.
      queries: {
        networkMode: 'always',
        retry: (failures, { status }) => failures < 1 && (status === 0 || status >= 500),
      },
      mutations: { networkMode: 'always' },
    },
  });
  return client;
}

export function Providers({ children }: { children: ReactNode }) {
  const [client] = useState(createClient);
  return (
    <QueryClientProvider client={client}>
      <Tooltip.Provider delayDuration={400}>
        {children}
        <ConfirmDialog />
        <Toaster />
      </Tooltip.Provider>
    </QueryClientProvider>
  );
}
