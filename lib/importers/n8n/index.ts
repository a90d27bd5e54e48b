import type { Note } from '@/lib/graph/workflow';
import { asText } from '@/lib/json';
import type { Format } from '../format';
import { notesAbove } from '../notes';
import { Translation } from '../translation';
import { Conversion, placeholderOf } from './convert';
import { isMain, isSource, readSource, type SourceNode } from './document';
import { addEndings } from './endings';
import type { Job } from './step';
import { Streams } from './streams';

const isSubNode = (node: SourceNode) =>
  node.outgoing.some((wire) => !isMain(wire)) ||
  (node.outgoing.length === 0 &&
    !node.incoming.some(isMain) &&
    /^lc\.(lm|memory(?!Manager)|tool|embeddings|outputParser)|Tool$/.test(node.kind));

function forks({ outgoing }: SourceNode): boolean {
  const outlets = outgoing.filter(isMain).map(({ output }) => output);
  return new Set(outlets).size < outlets.length;
}

/** The sub-nodes that no node took in. */
function addLeftOvers(job: Job, conversion: Conversion, nodes: SourceNode[]): void {
  const { made, streams } = job;
  for (const node of nodes.filter((one) => !job.absorbed.has(one))) {
    if (node.disabled) {
      made.remark(undefined, `"${node.name}" was switched off, and is left out.`);
      continue;
    }
    const served = new Set([node]);
    for (const one of served) for (const wire of one.outgoing) if (!isMain(wire)) served.add(wire.to);
    const [owner] = [...served].filter((one) => conversion.places.has(one));
    const at = (owner && conversion.places.get(owner)) ?? conversion.unreached();
    const place = { id: made.id(node.name), label: node.name, ...(at.scope && { parent: at.scope.loop }) };
    const reason =
      job.reasons.get(node) ??
      (owner ? `It serves "${owner.name}", which could not take it in.` : 'It serves no node.');
    streams.link([at], made.placeholder(place, placeholderOf(node, reason)).id);
  }
}

const COLOURS: Record<string, Note['colour']> = { 3: 'red', 4: 'green', 5: 'blue', 6: 'blue', 7: 'grey' };

function notesOf(made: Translation, nodes: SourceNode[]) {
  const stickies = nodes
    .filter(({ kind }) => kind === 'stickyNote')
    .map(({ parameters }) => ({ text: asText(parameters.content ?? ''), colour: COLOURS[Number(parameters.color)] }));
  return notesAbove(
    made,
    stickies,
    nodes.map(({ name, notes }) => [name, asText(notes ?? '')]),
  );
}

export const n8n: Format = {
  source: 'n8n',
  title: 'an n8n workflow',
  recognises: isSource,
  convert(document, surroundings) {
    const source = readSource(document);
    const made = new Translation(source.name, surroundings);
    const nodes = source.nodes.filter(({ kind }) => kind !== 'stickyNote');
    const text = JSON.stringify(nodes.map(({ parameters }) => parameters));
    const read = new Set(text.match(/(?<=\.)\w+|(?<=\[(?:'|\\"))[\w ]+/g));
    const job: Job = {
      source,
      made,
      streams: new Streams(made),
      absorbed: new Set(),
      reasons: new Map(),
      credentials: new Map(),
      mentions: (name) => read.has(name),
    };
    if (nodes.some(forks))
      made.remark(undefined, 'Branches from one outlet run at the same time, where n8n ran one after the other.');
    if (source.settings && source.settings.executionOrder !== 'v1' && nodes.some(({ kind }) => kind === 'merge'))
      made.remark(undefined, "In n8n's legacy order a Merge could run a branch that got no items. Here none does.");
    if (Number(source.settings?.executionTimeout) > 0) made.remark(undefined, 'Its time limit is not carried over.');
    if (source.isPinned) made.remark(undefined, 'Its pinned data is left out.');
    for (const name of source.absent)
      made.remark(undefined, `A connection names "${name.slice(0, 200)}", which is not in the file.`);
    if (source.settings?.errorWorkflow)
      made.remark(undefined, 'It had an error workflow. Give that one an On Failure trigger.');

    const conversion = new Conversion(job);
    conversion.run(nodes.filter((node) => !isSubNode(node)));
    addLeftOvers(job, conversion, nodes.filter(isSubNode));
    if (made.nodes.length === 0) conversion.entry();
    addEndings(job, conversion);
    job.streams.close();
    return made.finish(notesOf(made, source.nodes));
  },
};
