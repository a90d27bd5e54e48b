export { type Bindings, type Evaluate, RESOURCE_NAME } from './bindings';
export { compileExpression, splitEquality } from './compile';
export { isReservedWord } from './globals';
export { refuseMisspeltReference } from './misspelt';
export { evaluateStepwise } from './pauses';
export { asMarkup, compileTemplate, isTemplate, Pieces, type Place } from './template';
