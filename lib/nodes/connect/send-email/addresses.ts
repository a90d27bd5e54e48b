import parseAddresses from 'nodemailer/lib/addressparser';
import { MillraceError } from '@/lib/errors';
import { asText, isObject } from '@/lib/json';

interface Mailbox {
  name: string;
  address: string;
}

const ADDRESS = /^[^\s@<>]+@[^\s@<>]+$/;

function written(value: unknown): Mailbox[] {
  if (Array.isArray(value)) return value.flatMap(written);
  if (isObject(value)) return [{ name: asText(value.name ?? ''), address: asText(value.address ?? value.email ?? '') }];
  return parseAddresses(String(value ?? '').replace(/[\r\n]+/g, ','), { flatten: true });
}

/** From text, `{name, address}`, or a list of either. */
export function mailboxes(label: string, value: unknown): Mailbox[] {
  const found = written(value);
  const wrong = found.find(({ address }) => !ADDRESS.test(address));
  if (wrong)
    throw new MillraceError(
      'INVALID_PARAMETER',
      `${label}: "${wrong.address || wrong.name}" is not an e-mail address.`,
    );
  return found;
}
