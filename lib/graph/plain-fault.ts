import type { z } from 'zod';

const UNITS: Record<string, [one: string, many: string]> = {
  string: ['character', 'characters'],
  array: ['entry', 'entries'],
};

function amount(origin: string, count: number | bigint): string {
  const unit = UNITS[origin]?.[count === 1 ? 0 : 1];
  return [count.toLocaleString('en'), unit].filter(Boolean).join(' ');
}

/** What is wrong with a value, for someone at a form. A message that the schema words itself stays as it is. */
export function plainFault(issue: z.core.$ZodIssue): string {
  const { message, path } = issue;
  if (message.endsWith('received undefined') && path.length > 0) return 'Fill this in';
  if (issue.code === 'too_small' && message.startsWith('Too small')) {
    if (issue.origin === 'string' && issue.minimum === 1) return 'Fill this in';
    return `Give ${issue.inclusive ? 'at least' : 'more than'} ${amount(issue.origin, issue.minimum)}`;
  }
  if (issue.code === 'too_big' && message.startsWith('Too big'))
    return `Give ${issue.inclusive ? 'at most' : 'less than'} ${amount(issue.origin, issue.maximum)}`;
  return message;
}
