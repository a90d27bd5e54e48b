import { z } from 'zod';
import { nameFault } from '@/lib/graph/editing/names';
import { damaged, shaped } from '../format';
import { member, verbatim } from '../translation';
import { amount, flag, listOf, rowsOf, text } from './document';
import type { Vertex } from './graph';
import type { Scope } from './scope';
import { constant, typed, type Value } from './values';

const settings = z.object({
  variables: rowsOf({
    variable: text,
    label: text,
    type: text,
    required: flag,
    default: z.unknown().optional(),
    options: listOf(text),
    max_length: amount.catch(null),
  }),
});
type Variable = z.output<typeof settings>['variables'][number];

/** Each kind of form field that is not text: its type here, and that of its value there. */
const KINDS = new Map([
  ['number', ['number', 'number']],
  ['checkbox', ['boolean', 'boolean']],
  ['json_object', ['object', 'object']],
  ['file', ['file', 'file']],
  ['file-list', ['list', 'array[file]']],
]);
const CHAT_INPUTS = ['message', 'messages', 'sessionId', 'attachment', 'user_context'];

function inputOf(row: Variable, { made, isChat }: Scope): { input: object; value: Value } {
  const [type = 'text', valueType = 'string'] = KINDS.get(row.type) ?? [];
  const name = isChat && CHAT_INPUTS.includes(row.variable) ? `${row.variable}_input` : row.variable;
  if (name !== row.variable)
    made.remark('begin', `A chat has a ${row.variable} of its own, so that input is now ${name}.`);
  const choices = row.type === 'select' ? `One of: ${row.options.join(', ')}` : '';
  if (choices || (row.max_length && type === 'text'))
    made.remark('begin', 'Inputs are checked for their types, but not for their lengths or choices.');
  const description = [row.label !== name && row.label, choices].filter(Boolean).join('. ');
  const preset = valueType.includes('file') || row.default === '' ? undefined : row.default;
  const fallback = preset ?? (type === 'text' && !row.required ? '' : undefined);
  const isOptional = fallback === undefined && !row.required;
  return {
    input: {
      name,
      type,
      ...(description && { description: verbatim(description) }),
      ...(fallback !== undefined && { default: constant(fallback) }),
      ...(isOptional && { optional: true }),
    },
    value: { ...typed(valueType, nameFault(name) ? `begin${member(name)}` : name), mayLack: isOptional },
  };
}

/** Adds the trigger. A chat that asks for nothing but the message is a Web Chat, and any other app has a Start. */
export function addStart(order: Vertex[], scope: Scope, title: string): void {
  const { made, isChat, takesFiles, workflow } = scope;
  const [vertex, second] = order.filter(({ data }) => data.type === 'start');
  if (second) throw damaged(`Node ${second.id} is a second Start. Export the file again.`);
  const rows = shaped(settings, vertex?.data ?? {}).variables;
  const inputs = new Map(rows.map((row) => [row.variable, inputOf(row, scope)]));
  for (const { value } of inputs.values()) made.reserve(value.source);
  if (vertex) scope.declare(vertex, 'begin', (name) => inputs.get(name)?.value);
  const { opening_statement: greeting, suggested_questions: starters } = workflow.features;
  if (takesFiles) made.remark('begin', 'A run takes one file, as its attachment. That is what sys.files holds.');
  if (isChat && inputs.size === 0) {
    const config = {
      title,
      ...(greeting && { greeting }),
      starters: starters.filter(Boolean),
      attachments: takesFiles,
    };
    made.add({ id: 'begin', type: 'web-chat', config });
    return;
  }
  const variables = [...inputs.values()].map(({ input }) => input);
  if (isChat) {
    variables.unshift({ name: 'message', type: 'text' }, { name: 'sessionId', type: 'text', optional: true });
    const opening = [greeting, ...starters].filter(Boolean).join(' / ');
    made.remark(
      'begin',
      `A Web Chat cannot ask for inputs, so this is a Start. Send them with each message, and one sessionId for each conversation.${opening && ` Its opening was: ${opening}`}`,
    );
  }
  made.add({ id: 'begin', type: 'start', config: { variables } });
}
