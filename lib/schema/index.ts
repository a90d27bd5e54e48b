export { inlineRefs } from './inline';
export { schemaOfInputs } from './inputs';
export { matchesPattern } from './pattern';
export { validateJson } from './validate';
export { describeViolations } from './violations';
