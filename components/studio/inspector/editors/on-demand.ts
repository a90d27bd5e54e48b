// The editors that the Studio's first load does without.
export { SchemaEditor } from '../schema/schema-editor';
export { ToolsEditor } from '../tools/tools-editor';
export { FallbacksEditor, ModelEditor } from './model';
export { SecretEditor } from './secret';
export { ServerToolEditor } from './server-tool';
