import type { ComponentType } from 'react';
import { Contained } from '@/components/contained';
import { NOT_LOADED, onFirstUse } from '@/components/on-first-use';
import type { Editor, Field } from '@/lib/graph/fields';
import { CodeEditor } from './code';
import { FileEditor } from './file';
import type { OnDemand } from './on-demand';
import type { EditorProps } from './props';
import { RowsEditor } from './rows';
import { ChoiceEditor, NumberEditor, TextEditor, ToggleEditor, WorkflowEditor } from './simple';
import { GroupEditor, ListEditor, PairsEditor } from './structured';
import { ValueEditor, ValuesEditor } from './value';

interface Entry {
  Control: ComponentType<EditorProps>;
  /** The control has no room for a template, and is swapped for a text field when the value is one. */
  swaps?: boolean;
  showsProblems?: boolean;
}

const OnDemandEditor = onFirstUse(
  async () => (await import('./on-demand')).OnDemandEditor,
  <div aria-busy className="h-8 rounded-md bg-hover" />,
);

const onDemand = (editor: OnDemand) => (props: EditorProps) => <OnDemandEditor editor={editor} {...props} />;

const EDITORS: Record<Editor, Entry> = {
  text: { Control: TextEditor },
  longText: { Control: TextEditor },
  expression: { Control: TextEditor },
  value: { Control: ValueEditor },
  values: { Control: ValuesEditor },
  file: { Control: FileEditor },
  code: { Control: CodeEditor },
  workflow: { Control: WorkflowEditor, swaps: true },
  number: { Control: NumberEditor, swaps: true },
  toggle: { Control: ToggleEditor, swaps: true },
  choice: { Control: ChoiceEditor, swaps: true },
  list: { Control: ListEditor, swaps: true },
  pairs: { Control: PairsEditor, swaps: true },
  group: { Control: GroupEditor, swaps: true },
  rows: { Control: RowsEditor, swaps: true },
  secret: { Control: onDemand('secret') },
  credential: { Control: onDemand('credential') },
  model: { Control: onDemand('model'), swaps: true },
  fallbacks: { Control: onDemand('fallbacks'), swaps: true },
  serverTool: { Control: onDemand('serverTool'), swaps: true },
  store: { Control: onDemand('store'), swaps: true },
  stores: { Control: onDemand('stores'), swaps: true },
  schema: { Control: onDemand('schema') },
  tools: { Control: onDemand('tools'), showsProblems: true },
};

export const entryOf = ({ editor }: Field) => EDITORS[editor];

export function FieldEditor(props: EditorProps) {
  const { Control } = entryOf(props.field);
  return (
    <Contained fallback={NOT_LOADED}>
      <Control {...props} />
    </Contained>
  );
}
