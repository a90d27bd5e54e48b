import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { loopOf } from '@/lib/graph/editing/agent';
import { withDefaults } from '@/lib/graph/fields';
import { catalogue } from '@/lib/nodes/catalogue';
import type { ChannelView } from '@/lib/services/channels/schema';
import { AddChat, takesChat } from '../conversations/add-chat';
import { setSearchParams } from '../search-params';
import { NODE_ICONS } from '../studio/node-icon';
import { Button } from '../ui/button';
import { Link } from '../ui/link';
import { Channel } from './channel';
import { Health } from './health';
import type { ProgramPanelProps } from './panel';
import { PROGRAMS } from './panels';

interface Way {
  id: string;
  /** A channel's type of trigger, by which a link can name it before it exists. */
  type?: string;
  title: string;
  icon: LucideIcon | undefined;
  badge?: ReactNode;
  content: ReactNode;
}

const KINDS = [...catalogue.values()].filter(({ channel }) => channel);

function channelWays(live: ProgramPanelProps, channels: ChannelView[]): Way[] {
  return channels.flatMap((channel) => {
    const node = live.file.nodes.find(({ id }) => id === channel.nodeId);
    const definition = KINDS.find(({ type }) => type === node?.type);
    if (!node || !definition) return [];
    const hasTwin = channels.some(({ id, kind }) => id !== channel.id && kind === channel.kind);
    const title = node.label ?? (hasTwin ? `${definition.title}: ${node.id}` : definition.title);
    const config = withDefaults(definition.fields, node.config);
    const content = <Channel key={channel.id} {...live} {...{ title, channel, config }} />;
    return {
      id: channel.id,
      type: node.type,
      title,
      icon: NODE_ICONS[definition.icon],
      badge: <Health channel={channel} />,
      content,
    };
  });
}

const programWays = (live: ProgramPanelProps): Way[] =>
  PROGRAMS.map(({ Panel, ...program }) => ({
    ...program,
    content: (
      <>
        <h2 className="font-semibold text-base">{program.title}</h2>
        <Panel {...live} />
      </>
    ),
  }));

function howToAdd(file: ProgramPanelProps['file'], title: string): string {
  const add = `add the ${title} trigger`;
  if (!loopOf(file)) return `${add} in the Studio, connect it and publish`;
  return `make a workflow, ${add} to it, and call this agent with an Agent node`;
}

const missingWays = ({ workflowId, file }: ProgramPanelProps, channels: ChannelView[]): Way[] =>
  KINDS.filter(({ channel }) => !channels.some(({ kind }) => kind === channel)).map(
    ({ type, title, icon, summary }) => ({
      id: type,
      title,
      icon: NODE_ICONS[icon],
      content: (
        <>
          <h2 className="font-semibold text-base">{title}</h2>
          {type === 'web-chat' && takesChat(file) ? (
            <AddChat workflowId={workflowId} />
          ) : (
            <>
              <p className="text-muted">
                {summary} To use it, {howToAdd(file, title)}.
              </p>
              <Button asChild className="justify-self-start">
                <Link href={`/workflows/${workflowId}`}>Open the Studio</Link>
              </Button>
            </>
          )}
        </>
      ),
    }),
  );

/** Every way into a published workflow: a list of them, and the chosen one's panel. */
export function Ways({ channels, ...live }: ProgramPanelProps & { channels: ChannelView[] }) {
  const groups = Object.entries({
    Channels: channelWays(live, channels),
    'With an API key': programWays(live),
    'Not in this version': missingWays(live, channels),
  }).filter(([, ways]) => ways.length > 0);
  const all = groups.flatMap(([, ways]) => ways);
  const wanted = useSearchParams().get('way');
  const chosen = all.find(({ id, type }) => id === wanted || type === wanted) ?? all[0];
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[15rem_minmax(0,1fr)] lg:gap-6">
      <nav aria-label="Ways in" className="flex flex-wrap gap-x-4 gap-y-2 lg:flex-col lg:flex-nowrap lg:gap-4">
        {groups.map(([name, ways]) => (
          <div key={name} className="min-w-0">
            <p className="px-2 pb-1 text-faint text-xs">{name}</p>
            <ul className="flex gap-0.5 max-lg:flex-wrap lg:flex-col">
              {ways.map(({ id, title, icon: Icon, badge }) => (
                <li key={id} className="min-w-0">
                  <button
                    type="button"
                    aria-current={id === chosen?.id}
                    onClick={() => setSearchParams({ way: id })}
                    className={clsx(
                      'flex h-10 w-full items-center gap-2.5 rounded-md px-2 text-left font-medium md:h-9',
                      id === chosen?.id ? 'bg-accent-soft text-accent' : 'text-muted hover:bg-hover hover:text-ink',
                    )}
                  >
                    {Icon && <Icon aria-hidden className="size-4 shrink-0" strokeWidth={1.75} />}
                    <span className="flex-1 truncate">{title}</span> {badge}
                  </button>
                </li>
              ))}
            </ul>
          </div>
        ))}
      </nav>
      <section aria-label={chosen?.title} className="card @container grid grid-cols-1 gap-4 p-4 sm:p-6">
        {chosen?.content}
      </section>
    </div>
  );
}
