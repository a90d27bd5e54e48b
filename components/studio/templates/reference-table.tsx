import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { memo, useState } from 'react';
import { Button } from '@/components/ui/button';
import { toast } from '@/components/ui/toast';
import { REFERENCE_DATA, useTemplates } from './context';
import { glimpse, memberPath, type Vocabulary } from './vocabulary';

const PAGE = 12;

interface RowProps {
  vocabulary: Vocabulary;
  path: string;
  name: string;
  about?: string;
  depth: number;
}

function Row({ vocabulary, path, name, about, depth }: RowProps) {
  const { insert } = useTemplates();
  const [open, setOpen] = useState(path === '$json');
  const value = vocabulary.valueAt(path);
  const members = vocabulary.membersOf(path).map((key) => ({ key, path: memberPath(path, key) }));
  if (Array.isArray(value) && value.length > 0) members.push({ key: '[0]', path: `${path}[0]` });
  return (
    <>
      <li className="flex h-7 items-center rounded-md hover:bg-hover" style={{ paddingLeft: depth * 12 }}>
        {members.length > 0 ? (
          <button
            type="button"
            aria-label={`Fields of ${path}`}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
            className="grid size-6 shrink-0 place-items-center rounded text-faint"
          >
            <ChevronRight aria-hidden className={clsx('size-3', open && 'rotate-90')} />
          </button>
        ) : (
          <span className="w-6 shrink-0" />
        )}
        <button
          type="button"
          aria-label={`Insert ${path}`}
          draggable
          onDragStart={({ dataTransfer }) => {
            dataTransfer.setData(REFERENCE_DATA, path);
            dataTransfer.setData('text/plain', `{{ ${path} }}`);
          }}
          onClick={() => (insert.current ? insert.current(path) : toast.error('Put the cursor in a text field first.'))}
          className="flex h-full min-w-0 flex-1 items-center justify-between gap-3 rounded pr-2 text-xs"
        >
          <code className="max-w-2/3 shrink-0 truncate text-accent">{name}</code>
          <span className={clsx('truncate', value === undefined ? 'text-faint' : 'text-muted')}>
            {value === undefined || value === '' ? about : glimpse(value)}
          </span>
        </button>
      </li>
      {open &&
        members.map((member) => (
          <Row key={member.key} vocabulary={vocabulary} path={member.path} name={member.key} depth={depth + 1} />
        ))}
    </>
  );
}

export const ReferenceTable = memo(function ReferenceTable() {
  const { vocabulary } = useTemplates();
  const [shown, setShown] = useState(PAGE);
  if (!vocabulary) return null;
  const { roots } = vocabulary;
  return (
    <div className="-mx-2">
      <ul>
        {roots.slice(0, shown).map(({ path, about }) => (
          <Row key={path} vocabulary={vocabulary} path={path} name={path} about={about} depth={0} />
        ))}
      </ul>
      {roots.length > shown && (
        <Button size="sm" variant="ghost" onClick={() => setShown(shown * 4)}>
          Show more
        </Button>
      )}
    </div>
  );
});
