import type { GraphNode } from '@/lib/graph/graph';
import { typedKeys } from '@/lib/graph/secrets/keys';
import { Secrets } from '@/lib/platform/secrets';

export type Masks = Pick<Secrets, 'mask' | 'maskText' | 'maskBytes'>;

const known = new WeakMap<GraphNode, Secrets | null>();

function typedInto(node: GraphNode): Secrets | null {
  let typed = known.get(node);
  if (typed === undefined) {
    const keys = [node, node.model ?? []].flat().flatMap(typedKeys);
    typed = keys.length > 0 ? new Secrets() : null;
    typed?.hide(...keys);
    known.set(node, typed);
  }
  return typed;
}

/**
 * Hides the run's credentials, and the keys that are typed into this node or its model. Only the step that sends a key
 * can hear it echoed, and in any other step the same text is data that its author put there.
 */
export function masksFor(node: GraphNode, credentials: Secrets): Masks {
  const typed = typedInto(node);
  if (!typed) return credentials;
  return {
    mask: (value) => typed.mask(credentials.mask(value)),
    maskText: (text) => typed.maskText(credentials.maskText(text)),
    maskBytes: (bytes) => typed.maskBytes(credentials.maskBytes(bytes)),
  };
}
