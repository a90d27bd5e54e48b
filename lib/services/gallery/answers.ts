import { MillraceError } from '@/lib/errors';
import type { Need, Template } from '@/lib/gallery/templates/template';
import { type CredentialType, describeWrongType, isOneOf } from '@/lib/graph/credentials/types';
import { answerShapes } from './schema';

type Credentials = { name: string; type: CredentialType }[];

function faultOf(need: Need, answer: string, credentials: Credentials): string | undefined {
  if (need.kind !== 'credential') {
    const [issue] = answerShapes[need.kind].safeParse(answer).error?.issues ?? [];
    return issue && `${issue.message}.`;
  }
  const type = credentials.find(({ name }) => name === answer)?.type;
  if (!type) return `There is no credential named ${answer}.`;
  return isOneOf(need.types, type) ? undefined : describeWrongType(answer, type, need.types);
}

/** The answers that are not empty. Fails at the first that does not fit its need. */
export function checkedAnswers({ needs }: Template, answers: Record<string, string>, credentials: Credentials) {
  const given = Object.entries(answers).filter(([, answer]) => answer !== '');
  for (const [name, answer] of given) {
    const need = new Map(Object.entries(needs)).get(name);
    const fault = need
      ? faultOf(need, answer, credentials)
      : `The template asks only for ${Object.keys(needs).join(' and ')}.`;
    const field = `answers.${name}`;
    if (fault) throw new MillraceError('INVALID_REQUEST', `${field}: ${fault}`, { details: { field } });
  }
  return Object.fromEntries(given);
}
