import { field } from '@/lib/graph/fields';
import type { Finding } from '@/lib/graph/problems';
import { isObject, type JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';

const needsNext = ({ by }: JsonObject) => by === 'next-url' || by === 'cursor';
const needsParameter = ({ by }: JsonObject) => by === 'cursor' || by === 'page' || by === 'offset';

export const pagination = field.group(
  'Pagination',
  {
    by: field
      .choice('Next page by', ['link', 'next-url', 'cursor', 'page', 'offset'], {
        literal: true,
        titles: { link: 'Link header', 'next-url': 'URL in the answer', page: 'Page number' },
      })
      .default('link'),
    items: field
      .text('Items at', { placeholder: 'data.items', help: 'Leave it empty if the answer itself is the list.' })
      .optional(),
    next: field
      .text('Next at', {
        appliesWhen: needsNext,
        placeholder: 'meta.next',
        help: 'Where the answer has the URL or the cursor. data[-1].id is the id of its last item.',
      })
      .optional(),
    parameter: field
      .text('Parameter', { appliesWhen: needsParameter, help: 'What the cursor, page or offset is sent as.' })
      .optional(),
    in: field.choice('Send it in', ['query', 'body'], { appliesWhen: needsParameter }).default('query'),
    more: field
      .text('More at', { placeholder: 'has_more', help: 'If the answer says whether there is another page.' })
      .optional(),
    maxPages: field
      .integer('Page limit', { min: 1, max: LIMITS.httpPages, help: 'A longer list fails the step.' })
      .default(100),
  },
  { initial: {}, help: 'Fetches every page. The body is then one list of all their items.' },
);

export function checkPagination({ pagination: given, bodyType }: JsonObject, hasBody: boolean): Finding[] {
  if (!isObject(given)) return [];
  const inBody = needsParameter(given) && given.in === 'body';
  const faults = [
    needsNext(given) && !given.next && 'Next at: Fill this in.',
    needsParameter(given) && !given.parameter && 'Parameter: Fill this in.',
    inBody && !(hasBody && bodyType === 'json') && 'Send it in: Only a JSON body can take it. Choose query.',
  ];
  return faults.flatMap((fault) =>
    fault ? { code: 'INVALID_PARAMETER', field: 'pagination', message: `Pagination, ${fault}` } : [],
  );
}
