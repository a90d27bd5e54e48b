import { RUN } from '@/lib/engine/address';
import type { History, StepRecord } from '@/lib/engine/history';
import { textOf } from '@/lib/engine/result-text';
import { type FileReference, fileReference } from '@/lib/graph/file-reference';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { fieldOf, isObject } from '@/lib/json';
import { citation, citationsIn } from '@/lib/nodes/knowledge/citations';
import type { ChatSettings } from '@/lib/nodes/trigger/web-chat/definition';
import type { ChatSource } from './schema';

const MOST_SOURCES = 20;
/** After a step has left by one of these, the answer is not the one that the sources were read for. */
const REFUSING_PORTS = ['blocked', 'rejected', 'timeout'];

type Done = StepRecord & { id: string };

/** The workflow's own steps that succeeded: none of a loop, a tool or a sub-workflow. */
function stepsOf({ records }: History, { nodes }: WorkflowFile, ...types: string[]): Done[] {
  return nodes.flatMap(({ id, type }) => {
    const record = types.includes(type) ? records.get(id) : undefined;
    return record?.status === 'succeeded' ? { ...record, id } : [];
  });
}

/** The result's main value, or where several steps ended the run, the output of each. */
function resultsOf({ run: { output }, main, records }: History): unknown[] {
  if (main !== undefined) return [fieldOf(output, main)];
  const isKeyed = isObject(output) && Object.keys(output).every((id) => records.has(id));
  return isKeyed ? Object.values(output) : [output];
}

function sourcesOf(history: History, file: WorkflowFile, shown: ChatSettings['citations']): ChatSource[] {
  const wasRefused = [...history.records].some(
    ([at, { port = '' }]) => at !== RUN && !at.includes('/') && REFUSING_PORTS.includes(port),
  );
  if (shown === 'off' || wasRefused) return [];
  const cited = stepsOf(history, file, 'ai-agent', 'search', 'vector-store').flatMap(
    ({ output }) => citation.array().safeParse(fieldOf(output, 'citations')).data ?? citationsIn([output]),
  );
  const sources = new Map<string, ChatSource>();
  for (const { source: name, page, passage } of cited) {
    const source = sources.get(`${page} ${name}`) ?? { name, page, passages: [] };
    if (shown === 'passages' && !source.passages.includes(passage)) source.passages.push(passage);
    sources.set(`${page} ${name}`, source);
  }
  return [...sources.values()].slice(0, MOST_SOURCES);
}

/** What a Transcribe step made of this recording. */
export function heardIn(history: History, file: WorkflowFile, recordingId: string): string | undefined {
  return textOf(stepsOf(history, file, 'ai-transcribe').find(({ notes }) => notes?.recording === recordingId)?.output);
}

/**
 * What a visitor is shown of a run that succeeded. A result that is data and not text is left out: it may be an error,
 * a tool's result or what a member filled in.
 */
export function answerIn(history: History, file: WorkflowFile, citations: ChatSettings['citations']) {
  const results = resultsOf(history);
  const speeches = stepsOf(history, file, 'ai-speak');
  const lastSpeeches = speeches.filter(({ id }) => !file.edges.some(({ from }) => from === id));
  const shown = [...lastSpeeches, ...stepsOf(history, file, 'play-audio', 'show-image')].map(({ output }) => output);
  const files = new Map<string, FileReference>();
  for (const value of [...results, ...shown]) {
    const { data } = fileReference.safeParse(fieldOf(value, 'file') ?? value);
    if (data) files.set(data.id, data);
  }
  const written = results.flatMap((value) => (typeof value === 'number' ? `${value}` : textOf(value) || []));
  const spoken = speeches
    .filter(({ output }) => files.has(String(fieldOf(fieldOf(output, 'file'), 'id'))))
    .flatMap(({ notes }) => textOf(notes?.said) ?? []);
  return {
    text: (written.length > 0 ? written : spoken).join('\n\n'),
    files: [...files.values()],
    sources: sourcesOf(history, file, citations),
  };
}
