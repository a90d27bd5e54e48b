import type { Note } from '@/lib/graph/workflow';
import { asText } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import type { Format } from '../format';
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
const NOTE = { width: 360, height: 240, gap: 24, perRow: 4 };

/** The nodes are laid out anew, so the notes stand in rows above them. */
function notesOf(made: Translation, stickies: SourceNode[]): Note[] {
  const written = stickies.filter(({ parameters }) => parameters.content);
  const texts = written.map(({ parameters }) => asText(parameters.content));
  if (written.length > LIMITS.notes || texts.some((text) => text.length > LIMITS.noteCharacters))
    made.remark(undefined, `Only ${LIMITS.notes} notes were kept, and ${LIMITS.noteCharacters} characters of each.`);
  const { width, height, gap, perRow } = NOTE;
  const rows = Math.ceil(Math.min(written.length, LIMITS.notes) / perRow);
  return written.slice(0, LIMITS.notes).map(({ parameters }, index) => ({
    id: `note_${index + 1}`,
    text: (texts[index] ?? '').slice(0, LIMITS.noteCharacters),
    colour: COLOURS[Number(parameters.color)] ?? 'yellow',
    position: {
      x: (index % perRow) * (width + gap),
      y: (Math.floor(index / perRow) - rows) * (height + gap) - 2 * gap,
    },
    size: { width, height },
  }));
}

export const n8n: Format = {
  source: 'n8n',
  title: 'an n8n workflow',
  recognises: isSource,
  convert(document, surroundings) {
    const source = readSource(document);
    const made = new Translation(source.name, surroundings);
    const stickies = source.nodes.filter(({ kind }) => kind === 'stickyNote');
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
    const notes = notesOf(made, stickies);
    for (const { id } of notes) made.reserve(id);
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
    return made.finish(notes.length > 0 ? { notes } : {});
  },
};
