'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { Tooltip } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { ConfirmDialog } from '../ui/confirm';
import { Toaster } from '../ui/toast';

function createClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // The server is often on this machine, and then it answers although the browser is offline.
      queries: {
        networkMode: 'always',
        retry: (failures, { status }) => failures < 1 && (status === 0 || status >= 500),
      },
      mutations: { networkMode: 'always' },
    },
  });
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
