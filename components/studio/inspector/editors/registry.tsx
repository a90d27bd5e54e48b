import type { ComponentType } from 'react';
import type { Editor } from '@/lib/graph/fields';
import { FileEditor } from './file';
import type { EditorProps } from './props';
import { SecretEditor } from './secret';
import { ChoiceEditor, CodeEditor, NumberEditor, TextEditor, ToggleEditor, WorkflowEditor } from './simple';
import { GroupEditor, ListEditor, ObjectsEditor, PairsEditor, RowsEditor } from './structured';
import { ValueEditor, ValuesEditor } from './value';

interface Entry {
  Control: ComponentType<EditorProps>;
  /** The control has room for a template. The others are swapped for a text field when the value is one. */
  takesTemplates?: boolean;
}

const EDITORS: Record<Editor, Entry> = {
  text: { Control: TextEditor, takesTemplates: true },
  longText: { Control: TextEditor, takesTemplates: true },
  expression: { Control: TextEditor, takesTemplates: true },
  value: { Control: ValueEditor, takesTemplates: true },
  values: { Control: ValuesEditor, takesTemplates: true },
  secret: { Control: SecretEditor, takesTemplates: true },
  file: { Control: FileEditor, takesTemplates: true },
  model: { Control: TextEditor, takesTemplates: true },
  serverTool: { Control: TextEditor, takesTemplates: true },
  fallbacks: { Control: ListEditor },
  workflow: { Control: WorkflowEditor },
  number: { Control: NumberEditor },
  toggle: { Control: ToggleEditor },
  choice: { Control: ChoiceEditor },
  list: { Control: ListEditor },
  pairs: { Control: PairsEditor },
  group: { Control: GroupEditor },
  rows: { Control: RowsEditor },
  code: { Control: CodeEditor, takesTemplates: true },
  schema: { Control: ValuesEditor, takesTemplates: true },
  tools: { Control: ObjectsEditor },
};

export const takesTemplates = (editor: Editor) => EDITORS[editor].takesTemplates === true;

export function FieldEditor(props: EditorProps) {
  const { Control } = EDITORS[props.field.editor];
  return <Control {...props} />;
}
