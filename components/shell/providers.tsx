'use client';

import { QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { Tooltip } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { ConfirmDialog } from '../ui/confirm';
import { Toaster } from '../ui/toast';

function createClient(): QueryClient {
  const client = new QueryClient({
    queryCache: new QueryCache({
      // The shell leaves for the sign-in page once it, too, is refused.
      onError({ status }, { queryKey }) {
        if (status === 401 && queryKey[0] !== 'me') client.invalidateQueries({ queryKey: ['me'] });
      },
    }),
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
