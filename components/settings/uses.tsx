import type { UseView } from '@/lib/services/uses/schema';
import { formatCount } from '../format';
import { Badge } from '../ui/badge';
import { Link } from '../ui/link';
import { Popover } from '../ui/popover';

const PAGES = { workflow: '/workflows/', store: '/knowledge/', 'default-model': '/settings' };
const NAMED = 5;

export function UseList({ uses }: { uses: UseView[] }) {
  return (
    <ul className="grid grid-cols-1 gap-2">
      {uses.map(({ kind, id, name, nodes, live }) => (
        <li key={id}>
          <span className="flex items-center gap-2">
            <Link href={PAGES[kind] + id} className="link truncate">
              {name}
            </Link>
            {!live && <Badge>Draft</Badge>}
          </span>
          <p className="truncate text-faint text-xs">{kind === 'store' ? 'Knowledge store' : nodes.join(', ')}</p>
        </li>
      ))}
    </ul>
  );
}

export function Uses({ name, uses = [] }: { name: string; uses?: UseView[] | undefined }) {
  if (uses.length === 0) return <span className="text-faint">Not used</span>;
  const trigger = (
    <button type="button" className="link">
      {formatCount(uses.length, 'use')}
      <span className="sr-only"> of {name}</span>
    </button>
  );
  return (
    <Popover label={`Where ${name} is used`} align="start" className="w-72 p-3" trigger={trigger}>
      <UseList uses={uses} />
    </Popover>
  );
}

/** For the question before a deletion. */
export function describeUses(uses: UseView[] = []): string {
  if (uses.length === 0) return 'Nothing uses it.';
  const names = uses.slice(0, NAMED).map(({ name }) => `“${name}”`);
  const list = new Intl.ListFormat('en-GB').format(
    uses.length > NAMED ? [...names, `${uses.length - NAMED} more`] : names,
  );
  return `It is used by ${list}, which will fail without it.`;
}
