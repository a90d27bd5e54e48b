import { type Schema, shapesOf, typeOf } from './document';

export interface Row {
  name: string;
  schema: Schema;
  note: string | undefined;
}

function Field({ name, schema, note, marksRequired }: Row & { marksRequired: boolean }) {
  return (
    <li className="grid grid-cols-1 gap-0.5 border-t py-2 first:border-t-0">
      <p className="wrap-anywhere flex flex-wrap items-baseline gap-x-2">
        <code className="font-medium">{name}</code>
        <span className="text-muted text-xs">{typeOf(schema)}</span>
        {note && <span className="text-accent text-xs">{note}</span>}
        {schema.default !== undefined && (
          <span className="text-faint text-xs">default {JSON.stringify(schema.default)}</span>
        )}
      </p>
      {schema.description && <p className="text-muted">{schema.description.replaceAll('`', '')}</p>}
      {shapesOf(schema).length > 0 && (
        <details>
          <summary className="w-fit cursor-pointer text-faint text-xs hover:text-ink">Fields of {name}</summary>
          <div className="ml-1 border-l pl-3">
            <Shape schema={schema} marksRequired={marksRequired} />
          </div>
        </details>
      )}
    </li>
  );
}

export function Fields({ rows, marksRequired = true }: { rows: Row[]; marksRequired?: boolean }) {
  return (
    <ul>
      {rows.map((row) => (
        <Field key={row.name} {...row} marksRequired={marksRequired} />
      ))}
    </ul>
  );
}

/** A request's fields are marked where they must be given, and an answer's where they may be missing. */
export function Shape({ schema, marksRequired }: { schema: Schema; marksRequired: boolean }) {
  const shapes = shapesOf(schema);
  if (shapes.length === 0) return <p className="py-2 text-muted">{schema.description ?? typeOf(schema)}</p>;
  return shapes.map(({ properties = {}, required = [] }, index) => {
    const noteOf = (name: string) =>
      required.includes(name) === marksRequired ? (marksRequired ? 'required' : 'optional') : undefined;
    const rows = Object.entries(properties).map(([name, field]) => ({ name, schema: field, note: noteOf(name) }));
    return (
      <div key={JSON.stringify(properties)}>
        {shapes.length > 1 && <p className="mt-2 font-medium text-faint text-xs">{index === 0 ? 'Either' : 'Or'}</p>}
        <Fields rows={rows} marksRequired={marksRequired} />
      </div>
    );
  });
}
