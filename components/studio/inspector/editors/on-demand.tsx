import { SchemaEditor } from '../schema/schema-editor';
import { ToolsEditor } from '../tools/tools-editor';
import { FallbacksEditor, ModelEditor } from './model';
import type { EditorProps } from './props';
import { CredentialEditor, SecretEditor } from './secret';
import { ServerToolEditor } from './server-tool';
import { StoreEditor, StoresEditor } from './store';

const CONTROLS = {
  secret: SecretEditor,
  credential: CredentialEditor,
  model: ModelEditor,
  fallbacks: FallbacksEditor,
  serverTool: ServerToolEditor,
  store: StoreEditor,
  stores: StoresEditor,
  schema: SchemaEditor,
  tools: ToolsEditor,
};

export type OnDemand = keyof typeof CONTROLS;

/** The editors that the Studio's first load does without. They are one component, so that only the first waits. */
export function OnDemandEditor({ editor, ...props }: EditorProps & { editor: OnDemand }) {
  const Control = CONTROLS[editor];
  return <Control {...props} />;
}
