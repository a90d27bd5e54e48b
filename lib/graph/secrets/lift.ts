import { isTemplate } from '@/lib/expression';
import type { Catalogue } from '../node';
import type { WorkflowFile } from '../workflow';
import { type Omission, REMOVED, Scrubber, type Site } from './scrubber';
import { type Replace, replaceWrittenKeys, type Suspicion } from './text';

const LIFTED = /^\[vault:\w+\]$/;

/** Moves secrets out of a file that is to go on working, so it takes from code and prose only what is beyond doubt. */
class Lifter extends Scrubber {
  /** The places that cannot hold a credential. */
  readonly stranded = new Map<string, Omission>();

  protected override suspicionAt({ field }: Site): Suspicion {
    return field?.secret ? 'request' : 'prose';
  }

  protected override replacer(site: Site): Replace {
    const { node, place: labels, field } = site;
    const lift: Replace = (secret) => {
      const bare = secret.trim();
      if (bare === '' || secret === REMOVED || LIFTED.test(secret)) return secret;
      if (bare !== secret) return secret.replace(bare, () => lift(bare));
      if (isTemplate(secret)) return replaceWrittenKeys(secret, lift);
      const credential = this.found.get(secret) ?? this.nameFor(node, labels.at(-1));
      this.found.set(secret, credential);
      if (field?.secret) return `\${credential.${credential}}`;
      const place = labels.join(' › ');
      this.stranded.set(`${node} ${place} ${credential}`, { kind: 'secret', node, place, credential });
      return `[vault:${credential}]`;
    };
    return lift;
  }
}

/** The file with a credential in place of each secret, and the secrets by those names. Those in `known` have theirs. */
export function liftSecrets(
  file: WorkflowFile,
  catalogue: Catalogue,
  taken: ReadonlySet<string>,
  known = new Map<string, string>(),
) {
  const lifter = new Lifter(file, catalogue, new Set([...taken, ...known.keys()]));
  for (const [name, secret] of known) lifter.found.set(secret.trim(), name);
  const lifted = lifter.scrubTwice();
  const secrets = new Map([...lifter.found].map(([secret, name]) => [name as string, secret]));
  const mask = (text: string) => lifter.repeated.reduce((rest, secret) => rest.replaceAll(secret, REMOVED), text);
  return { file: lifted, secrets, stranded: [...lifter.stranded.values()], mask };
}
