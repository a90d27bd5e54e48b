export { type Bindings, type Evaluate, RESOURCE_NAME } from './bindings';
export { compileExpression, splitEquality } from './compile';
export { isReservedWord } from './globals';
export { compileTemplate, isTemplate, type Place } from './template';
