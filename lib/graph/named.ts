import { isTemplate } from '@/lib/expression';
import { fieldOf } from '@/lib/json';
import type { Field } from './fields';
import type { Resource } from './problems';

type Named = Pick<Resource, 'kind' | 'name' | 'credentialTypes'>;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const written = (kind: Resource['kind'], names: unknown[]): Named[] =>
  names.flatMap((name) => (typeof name === 'string' && name.trim() !== '' && !isTemplate(name) ? { kind, name } : []));
const trimmed = (name: unknown) => (typeof name === 'string' ? name.trim() : name);

/** What of the workspace's a field's value names outright. What a template gives is known only in a run. */
export function namedBy({ editor, fields = [], credentialTypes, namesMembers }: Field, value: unknown): Named[] {
  switch (editor) {
    case 'workflow':
      return written('workflow', [value]);
    case 'credential':
      return written('credential', [value]).map((named) => ({ ...named, credentialTypes }));
    case 'store':
    case 'stores':
      return written('store', [value].flat().map(trimmed));
    case 'file':
      // Other text may be an address.
      return written('file', [fieldOf(value, 'id') ?? trimmed(value)]).filter(({ name }) => name.startsWith('file_'));
    case 'group':
    case 'rows':
      return [value].flat().flatMap((row) => fields.flatMap((part) => namedBy(part, fieldOf(row, part.name))));
    default:
      return written('member', namesMembers ? listOf(value).map(trimmed) : [])
        .filter(({ name }) => name.includes('@'))
        .map(({ kind, name }) => ({ kind, name: name.toLowerCase() }));
  }
}
