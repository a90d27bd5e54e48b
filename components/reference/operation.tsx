import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { curlCommand } from '../studio/call-example';
import { Badge } from '../ui/badge';
import { Snippet } from '../ui/copy';
import { type Content, type Operation, sampleOf } from './document';
import { Fields, Shape } from './fields';

const METHOD_COLOURS: Record<string, string> = {
  GET: 'text-info',
  POST: 'text-success',
  PUT: 'text-warning',
  DELETE: 'text-danger',
};

const NOT_RIGHTS: Record<string, string> = {
  public: 'public',
  key: 'any key',
  person: 'signed in',
  operator: 'operator',
};

/** Who may call it, in a word or two. */
export const accessOf = ({ 'x-access': access }: Operation) => NOT_RIGHTS[access] ?? access;

function example({ method, url, requestBody }: Operation): string {
  const address = location.origin + url.replace(/\{(\w+)\}/g, (_, name) => name.toUpperCase());
  const json = requestBody?.content['application/json'];
  const command = curlCommand(method, address, json && sampleOf(json.schema));
  return requestBody && !json ? `${command} \\\n  -F file=@FILE` : command;
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div>
      <h3 className="border-b pb-1 font-semibold">{title}</h3>
      {children}
    </div>
  );
}

function Bodies({ content = {}, marksRequired }: { content: Content | undefined; marksRequired: boolean }) {
  return Object.entries(content).map(([type, { schema }]) => (
    <div key={type}>
      {type !== 'application/json' && <p className="pt-2 font-mono text-muted text-xs">{type}</p>}
      {schema.format !== 'binary' && <Shape schema={schema} marksRequired={marksRequired} />}
    </div>
  ));
}

function Details({ operation }: { operation: Operation }) {
  const { parameters = [], requestBody, responses, 'x-access': access } = operation;
  const rows = parameters.map(({ name, in: place, required, description, schema }) => ({
    name,
    schema: { description, ...schema },
    note: `${required ? 'required, ' : ''}in the ${place}`,
  }));
  const [status, success] = Object.entries(responses)[0] ?? [];
  return (
    <div className="grid grid-cols-1 gap-4 border-t p-4">
      <p className="text-muted">{operation.description}</p>
      {!(access in NOT_RIGHTS) && <Snippet text={example(operation)} label="Copy the command" />}
      {rows.length > 0 && (
        <Part title="Parameters">
          <Fields rows={rows} />
        </Part>
      )}
      {requestBody && (
        <Part title="Body">
          <Bodies content={requestBody.content} marksRequired />
        </Part>
      )}
      <Part title={`Answer: ${status}`}>
        {success?.content ? (
          <Bodies content={success.content} marksRequired={false} />
        ) : (
          <p className="pt-2 text-muted">No body.</p>
        )}
      </Part>
    </div>
  );
}

export function OperationRow({
  operation,
  isOpen,
  onToggle,
}: {
  operation: Operation;
  isOpen: boolean;
  onToggle(): void;
}) {
  const { id, method, url, summary } = operation;
  return (
    <li id={id} className="scroll-mt-4 border-t first:border-t-0">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={onToggle}
        className="flex w-full items-center gap-3 px-3 py-2 text-left -outline-offset-2! hover:bg-hover"
      >
        <span className={clsx('w-12 shrink-0 font-mono font-semibold text-xs', METHOD_COLOURS[method])}>{method}</span>{' '}
        <span className="grid min-w-0 flex-1 grid-cols-1 gap-x-4 xl:grid-cols-2">
          <code className="wrap-anywhere">
            {url.split(/(?=\/)/).map((part, at, all) => (
              <Fragment key={all.slice(0, at + 1).join('')}>
                {part}
                <wbr />
              </Fragment>
            ))}
          </code>{' '}
          <span className="text-muted">{summary}</span>
        </span>{' '}
        <span className="flex shrink-0 justify-end sm:w-18">
          <Badge>{accessOf(operation)}</Badge>
        </span>
        <ChevronRight aria-hidden className={clsx('size-4 shrink-0 text-faint max-sm:hidden', isOpen && 'rotate-90')} />
      </button>
      {isOpen && <Details operation={operation} />}
    </li>
  );
}
