import type { Credential } from '@/lib/graph/credentials/shapes';
import type { OutboundRequest, OutboundResponse } from '@/lib/platform/outbound';

/** A workspace's credentials, by the name that a `field.credential` gives. Whatever it hands out is masked from then on. */
export interface Credentials {
  /**
   * The values of a credential that says itself where it goes, or of a `secret` that stays in Millrace, such as the key
   * of a signature. It fails if the credential is missing or of another type.
   */
  values<Type extends 'database' | 'mail' | 'secret'>(name: string, type: Type): Promise<Credential<Type>>;
  /**
   * Sends a request with the credential, if its hosts allow. An OAuth2 token is renewed when it is due, and once more
   * if the answer is 401.
   */
  request(name: string, request: OutboundRequest): Promise<OutboundResponse>;
}
