'use client';

import { Unplug } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useEffect, useRef, useState } from 'react';
import { api } from '../api/client';
import { Page } from '../shell/page';
import { Button } from '../ui/button';
import { Link } from '../ui/link';
import { EmptyState, Skeleton } from '../ui/states';
import { toast } from '../ui/toast';
import { redirectUri } from './sign-in';

/** Gives the name of the credential that is now connected. */
async function finishSignIn(): Promise<string> {
  const { code, state, error } = Object.fromEntries(new URLSearchParams(location.search));
  // Anyone can write this address, so the provider's own words are not shown.
  if (error === 'access_denied') throw new Error('Access was not granted at the provider.');
  if (error)
    throw new Error(
      `The provider refused the request (${/^[a-z_]{1,40}$/.exec(error) ?? 'unknown error'}). Check the client ID and the scope.`,
    );
  const name = /^\w+(?=\.)/.exec(state ?? '')?.[0];
  if (!code || !name) throw new Error('This address holds no answer from a provider.');
  await api.post(`/credentials/${name}/connection`, { code, state, redirectUri: redirectUri() });
  return name;
}

/** Where an OAuth2 provider sends the person back to. */
export function Connected() {
  const router = useRouter();
  const [failure, setFailure] = useState<string>();
  // A code is good once.
  const begun = useRef(false);
  useEffect(() => {
    if (begun.current) return;
    begun.current = true;
    finishSignIn().then(
      (name) => {
        toast.success(`${name} is connected.`);
        router.replace('/credentials');
      },
      (error) => setFailure(error.message),
    );
  }, [router]);
  const back = (
    <Button asChild>
      <Link href="/credentials">Back to Credentials</Link>
    </Button>
  );
  return (
    <Page title="Connect a credential">
      {failure ? (
        <div role="alert">
          <EmptyState icon={Unplug} title="It was not connected" action={back}>
            {failure}
          </EmptyState>
        </div>
      ) : (
        <Skeleton rows={2} />
      )}
    </Page>
  );
}
