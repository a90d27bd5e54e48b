import { useState } from 'react';
import type { InputField } from '@/lib/graph/inputs';
import type { ChatForm } from '@/lib/services/conversations/schema';
import Markdown from '../chat/markdown';
import { Refusal, wordsOf } from './client';
import { useChat } from './context';
import type { Visit } from './visit';

const CLOSED = {
  approved: 'Sent',
  rejected: 'Declined',
  timeout: 'The time to answer has passed',
  withdrawn: 'No longer needed',
};
const CONTROLS: Partial<Record<InputField['type'], string>> = { number: 'number', boolean: 'checkbox', file: 'file' };

/** `order_id` and `orderId` both read "Order id". */
const labelOf = (name: string) =>
  name
    .replace(/_+|(\p{Ll})(\p{Lu})/gu, (_, before = '', capital = '') => `${before} ${capital.toLowerCase()}`)
    .replace(/^./, (first) => first.toUpperCase());

async function readField({ name, type }: InputField, form: FormData, visit: Visit): Promise<unknown> {
  const given = form.get(name);
  if (type === 'boolean') return given !== null;
  if (given instanceof File) return given.name ? visit.upload(given) : undefined;
  if (!given) return undefined;
  if (type === 'number') return Number(given);
  if (type === 'list') return given.split('\n').filter(Boolean);
  if (type !== 'object') return given;
  try {
    return JSON.parse(given);
  } catch {
    throw new Refusal(`${labelOf(name)} must be JSON.`);
  }
}

function Control({ name, type, description, default: initial, optional }: InputField) {
  const required = type !== 'boolean' && initial === undefined && !optional;
  const isLong = type === 'list' || type === 'object';
  const start =
    type === 'boolean'
      ? { defaultChecked: `${initial}` === 'true' }
      : type !== 'file' && { defaultValue: `${initial ?? ''}` };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: it holds one of the two.
    <label className={type === 'boolean' ? 'check' : undefined}>
      <span>
        {labelOf(name)}
        {!required && type !== 'boolean' && <small> (optional)</small>}
      </span>
      {isLong ? (
        <textarea name={name} required={required} placeholder={type === 'list' ? 'One to a line' : '{ }'} />
      ) : (
        <input name={name} required={required} type={CONTROLS[type]} step="any" {...start} />
      )}
      {description && <small>{description}</small>}
    </label>
  );
}

/** What an Ask a person step puts to the visitor. */
export function Question({ id, prompt, fields, status }: ChatForm) {
  const { visit, look } = useChat();
  const [{ busy, error }, setState] = useState<{ busy?: boolean; error?: string }>({});

  async function answer(form?: FormData) {
    setState({ busy: true });
    try {
      const values: Record<string, unknown> = {};
      for (const field of form ? fields : []) values[field.name] = await readField(field, form as FormData, visit);
      await visit.client.request('POST', `/forms/${id}`, { decision: form ? 'approve' : 'reject', values });
    } catch (thrown) {
      setState({ error: wordsOf(thrown) });
    }
  }

  return (
    <form
      className="question"
      onSubmit={(event) => {
        event.preventDefault();
        void answer(new FormData(event.currentTarget));
      }}
    >
      <Markdown text={prompt} pictureOrigins={look.pictureOrigins} />
      {status === 'open' ? (
        <>
          {fields.map((field) => (
            <Control key={field.name} {...field} />
          ))}
          {error && (
            <p role="alert" className="error">
              {error}
            </p>
          )}
          <div className="choices">
            <button type="submit" className="pill solid" disabled={busy}>
              {fields.length > 0 ? 'Submit' : 'Yes'}
            </button>
            <button type="button" className="pill" disabled={busy} onClick={() => answer()}>
              {fields.length > 0 ? 'Decline' : 'No'}
            </button>
          </div>
        </>
      ) : (
        <small>{CLOSED[status]}</small>
      )}
    </form>
  );
}
