import { z } from 'zod';
import { compile } from '@/lib/graph/compile';
import { type WorkflowFile, workflowFile } from '@/lib/graph/workflow';
import { fieldOf } from '@/lib/json';
import { damaged, type Format } from './format';

/** The API's answers hold the workflow as `file`, and people save those too. */
const unwrapped = (document: unknown) => fieldOf(document, 'file') ?? document;

const complaint: z.core.$ZodErrorMap = ({ code, input }) => {
  if (code === 'unrecognized_keys') return 'There is no such field. Remove it, or check its spelling';
  if (input === undefined) return 'It is missing';
  return input === '' || input === null ? 'It is empty' : undefined;
};

function describeIssue(written: unknown, issue: z.core.$ZodIssue): { field: string; message: string } {
  const field = z.core.toDotPath([
    ...issue.path,
    ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : []),
  ]);
  const [list, index] = issue.path;
  const nodes = list === 'nodes' && fieldOf(written, list);
  const id = Array.isArray(nodes) && typeof index === 'number' && fieldOf(nodes[index], 'id');
  return {
    field,
    message: `At ${field}${typeof id === 'string' ? ` (node "${id.slice(0, 64)}")` : ''}: ${issue.message}.`,
  };
}

/** The file, or else each way in which it is not of a workflow's shape. */
export function readWorkflow(written: unknown) {
  const { data, error } = workflowFile.safeParse(written, { error: complaint });
  return { file: data, faults: error?.issues.map((issue) => describeIssue(written, issue)) ?? [] };
}

export function readOwnFile(document: unknown): WorkflowFile {
  const written = unwrapped(document);
  const format = Number(fieldOf(written, 'format'));
  if (format > 1) throw damaged(`The file has format ${format}, from a newer Millrace. Upgrade this one.`, 'format');
  const { file, faults } = readWorkflow(written);
  if (!file) {
    const more = faults.length > 1 ? ` (${faults.length - 1} more to fix.)` : '';
    throw damaged(`${faults[0]?.message}${more}`, faults[0]?.field);
  }
  // The canvas can draw only one node of an id, so the other would be lost from sight.
  const ids = file.nodes.map(({ id }) => id);
  const repeat = ids.findIndex((id, index) => ids.indexOf(id) !== index);
  if (repeat >= 0) {
    throw damaged(`At nodes[${repeat}].id: Two nodes are named "${ids[repeat]}". Rename one.`, `nodes[${repeat}].id`);
  }
  return file;
}

export const millrace: Format = {
  source: 'Millrace',
  title: 'a Millrace workflow, which is a JSON object with "format": 1',
  recognises(document) {
    const [format, nodes] = ['format', 'nodes'].map((name) => fieldOf(unwrapped(document), name));
    return typeof format === 'number' || (format !== undefined && nodes !== undefined);
  },
  convert(document, { catalogue, credentials }) {
    const file = readOwnFile(document);
    const unsupported = file.nodes
      .filter(({ type }) => type === 'placeholder' || !catalogue.has(type))
      .map(({ id, type, config }) => ({
        node: id,
        reason: type === 'placeholder' ? String(config.reason) : `This Millrace has no node of type "${type}".`,
      }));
    const used = compile(file, catalogue).resources.filter(
      ({ kind, name }) => kind === 'credential' && credentials.has(name),
    );
    const remarks = [...new Set(used.map(({ name }) => name))].map((name) => ({
      text: `It uses this workspace's credential ${name}. See where it sends that before you run it.`,
    }));
    return { file, unsupported, remarks, secrets: new Map() };
  },
};
