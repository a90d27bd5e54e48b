import { type Conversion, FIRED } from './convert';
import { isMain, type SourceNode } from './document';
import { braced, pick, sourceOf } from './shape';
import type { Job } from './step';
import { areExclusive, listOf, type Stream } from './streams';

const firstOf = ({ items }: Stream) => ('one' in items ? items.one : `${items.list}[0]`);

/** n8n answers a chat, a caller and some webhooks with the items of the last node that ran. */
export function addEndings({ made, streams }: Job, { outlets, ids }: Conversion): void {
  const outermost = (stream: Stream): Stream => (stream.scope ? outermost(streams.leave(stream)) : stream);
  // Of several items some may take another outlet, and n8n then goes on there.
  const isEnd = ({ outgoing }: SourceNode, { scope }: Stream) =>
    !outgoing.some((wire) => isMain(wire) && (wire.output === 0 || scope !== undefined));
  const ends = [...outlets].flatMap(([node, [first]]) => (first && isEnd(node, first) ? { node, stream: first } : []));
  const types = new Map(made.nodes.map(({ id, type }) => [id, type]));
  const add = (stream: Stream, title: string, type: string, config: Record<string, unknown>) =>
    streams.follow([stream], { id: made.id(title), type, config });

  for (const [trigger, id] of ids) {
    const type = types.get(id);
    const responds = type === 'webhook' && trigger.parameters.responseMode === 'lastNode';
    if (!responds && type !== 'web-chat' && type !== 'start') continue;
    const own = ends.filter(({ stream }) => stream.guards.get(FIRED)?.includes(id));
    const last = own.map(({ stream }) => outermost(stream));
    if (!areExclusive(last)) {
      const reason = 'n8n answers with whichever of its branches ends last. Choose one, and end it with';
      if (responds) {
        const placeholder = made.placeholder(
          { id: made.id('answer') },
          { kind: 'n8n answer', reason: `${reason} Respond.`, original: {} },
        );
        made.link(id, placeholder.id);
      } else if (trigger.kind !== 'manualTrigger')
        made.remark(id, `${reason} ${type === 'start' ? 'Output' : 'Message'}.`);
      continue;
    }
    for (const stream of last) {
      const item = firstOf(stream);
      const value = 'one' in stream.items ? sourceOf(item) : listOf(stream);
      if (responds) {
        const body = trigger.parameters.responseData === 'allEntries' ? listOf(stream) : `${sourceOf(item)} ?? {}`;
        add(stream, 'answer', 'respond', { body: braced(body) });
      } else if (type === 'web-chat') {
        const said = ['output', 'text', 'message']
          .map((name) => pick(item, [name]))
          .filter((source) => source !== 'undefined');
        // An agent that ends the run streams its reply.
        if (types.get(stream.from) !== 'ai-agent' || stream.port)
          add(stream, 'answer', 'message', { text: braced([...said, sourceOf(item)].join(' ?? ')) });
      } else if (value !== stream.from && !/^(placeholder|respond|start)$/.test(types.get(stream.from) ?? '')) {
        const isCalled = trigger.kind === 'executeWorkflowTrigger' && 'list' in stream.items;
        add(stream, 'result', 'set', {
          values: braced(isCalled ? `${value}.length === 1 ? ${value}[0] : ${value}` : value),
        });
      }
    }
  }
}
