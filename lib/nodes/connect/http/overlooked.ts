// Tells a service's only page from a first page whose way on is not where the step looks for it.
import { isObject } from '@/lib/json';
import { bareName, isSpeltLike } from '@/lib/spelling';
import { isMissing, namesIn } from '../../processing/lists/values';

/** Not `nextSyncToken`, `endCursor` or `after`, which last pages have too. */
const NEXT = /^(odata)?(next(page|records)?(cursor|token|url|uri|link|offset|key|marker)?|(next)?continuationtoken)$/;
const MORE = /^(hasmore|hasnext(page)?|moreresults|istruncated)$/;
const DEPTH = 4;

type Leaf = [names: string[], value: unknown];

/** What stands beside the items. No list is looked into. */
function leavesOf(value: unknown, names: string[] = []): Leaf[] {
  if (!isObject(value)) return Array.isArray(value) ? [] : [[names, value]];
  if (names.length === DEPTH) return [];
  return Object.entries(value).flatMap(([name, member]) => leavesOf(member, [...names, name]));
}

const isSet = (value: unknown) => !isMissing(value) && !['false', '0', '-1'].includes(String(value));

/** Whether the path is this one, but for a slip in a name or for its outer names. */
function resembles(written: string[], names: string[]): boolean {
  const end = names.flatMap(namesIn).slice(-written.length);
  return end.length === written.length && end.every((name, index) => isSpeltLike(name, written[index] ?? ''));
}

/** The path at which the answer plainly says that the list goes on, though it has nothing at `next`. */
export function overlookedIn(
  body: unknown,
  next: string | undefined,
  wasSent: (text: string) => boolean,
): string | undefined {
  const leaves = leavesOf(body);
  const flag = leaves.find(([names, value]) => MORE.test(bareName(names.at(-1) ?? '')) && typeof value === 'boolean');
  if (flag?.[1] === false) return undefined;
  const written = namesIn(next ?? '');
  const leadsOn = ([names, value]: Leaf) =>
    (written.length > 0 && resembles(written, names)) ||
    names.slice(-2).some((name) => NEXT.test(bareName(name))) ||
    // Some services repeat under this name the cursor that they were sent.
    (bareName(names.join()) === 'cursor' && !wasSent(String(value)));
  return (leaves.find((leaf) => isSet(leaf[1]) && leadsOn(leaf)) ?? flag)?.[0].join('.');
}
