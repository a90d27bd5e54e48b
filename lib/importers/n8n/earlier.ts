import { Untranslatable } from '../translation';
import { type Shape, sourceOf } from './shape';
import { encloses, listOf, type Stream, type Streams } from './streams';

/** The node needs all the items of a node that is in the same loop, so the loop has to end first. */
export class LoopStillOpen extends Untranslatable {}

function upstream(start: Stream, name: string): { found: Stream[]; seen: Set<Stream> } {
  const seen = new Set([start]);
  const found: Stream[] = [];
  for (const stream of seen) {
    if (stream.name === name) found.push(stream);
    else for (const earlier of stream.before) seen.add(earlier);
  }
  return { found, seen };
}

/** The named node's output, on the way to this one. */
function outputOf(at: Stream, name: string): Stream {
  const { found, seen } = upstream(at, name);
  const [first] = found;
  if (!first) throw new Untranslatable(`It reads "${name}", which does not come before it.`);
  const arrivals = [...seen].flatMap(({ scope }) =>
    scope?.perRun && scope.opener.before.length > 1 ? scope.opener : [],
  );
  const isPartial = [...new Set(arrivals)].some(
    ({ before }) => new Set(before.map((wire) => upstream(wire, name).found.length > 0)).size > 1,
  );
  if (isPartial || found.some((other) => listOf(other) !== listOf(first)))
    throw new Untranslatable(`What it reads from "${name}" depends on the order in which n8n runs the branches.`);
  return first;
}

/** `$('Name').item`: the item there that the current one came from. */
export function pairedItem(at: Stream, name: string): Shape {
  const { items, scope } = outputOf(at, name);
  if ('one' in items && encloses(scope, at.scope)) return items.one;
  throw new Untranslatable(`It reads its own item of "${name}", which cannot be told once the items were gathered.`);
}

/** All the items of the named node, or without a name those that come in. */
export function allItems(streams: Streams, at: Stream, name?: string): Stream {
  const title = name === undefined ? 'the node before it' : `"${name}"`;
  let stream = name === undefined ? at : outputOf(at, name);
  if (stream.scope?.perRun === false && stream.from === stream.scope.item) stream = stream.scope.opener;
  if (stream.scope?.perRun === false && encloses(stream.scope, at.scope))
    throw new LoopStillOpen(`It reads all the items of ${title} while they are still being made.`);
  const whole = streams.gather(stream);
  if (whole.isParted || !encloses(whole.scope, at.scope))
    throw new Untranslatable(`It reads the items of ${title}, which n8n runs several times.`);
  return whole;
}

export function endItem({ items }: Stream, end: 'first' | 'last'): Shape {
  return 'one' in items ? items.one : `${sourceOf(items.list)}${end === 'first' ? '[0]' : '.at(-1)'}`;
}
