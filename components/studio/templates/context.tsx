import { createContext, type ReactNode, type RefObject, use, useMemo, useRef } from 'react';
import { useStudio } from '../state/context';
import { useLastRun } from '../state/test-run';
import { useCredentials, useVariables } from '../state/use-resources';
import { Vocabulary } from './vocabulary';

/** The type of the data that a reference is dragged with. */
export const REFERENCE_DATA = 'application/x-millrace-reference';

interface Templates {
  vocabulary: Vocabulary | undefined;
  /** Writes a reference at the cursor of the field that was used last. */
  insert: RefObject<((path: string) => void) | undefined>;
}

const TemplatesContext = createContext<Templates>({ vocabulary: undefined, insert: { current: undefined } });

/** Marks a form that is mostly prose and has no table of references: its fields are plain until they hold a template. */
export const ProseContext = createContext(false);

export const useTemplates = () => use(TemplatesContext);

/** Gives the fields inside it the names of one node. A carrier has those of the first node that it serves. */
export function TemplatesOf({ node, children }: { node: string; children: ReactNode }) {
  const compiled = useStudio((state) => state.compiled);
  const reader = useStudio(({ file }) => file.edges.find(({ from, slot }) => slot && from === node)?.to ?? node);
  const { id, steps } = useLastRun();
  const [variables, credentials] = [useVariables(), useCredentials()];
  const insert = useRef<(path: string) => void>(undefined);
  const templates = useMemo(() => {
    const graphNode = compiled.structure.nodes.get(reader);
    const workspace = {
      variables: new Map(variables?.map(({ name, value }) => [name, value])),
      credentials: credentials?.map(({ name }) => name) ?? [],
    };
    return { insert, vocabulary: graphNode && new Vocabulary(graphNode, compiled, steps, id, workspace) };
  }, [compiled, reader, id, steps, variables, credentials]);
  return <TemplatesContext value={templates}>{children}</TemplatesContext>;
}

/** Gives the fields of an agent's tool the model's arguments as their `$json`. */
export function TemplatesOfTool({ args, children }: { args: string[]; children: ReactNode }) {
  const { vocabulary, insert } = useTemplates();
  return (
    <TemplatesContext value={{ insert, vocabulary: vocabulary?.withArguments(args) }}>{children}</TemplatesContext>
  );
}
