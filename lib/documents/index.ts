export { type SplitOptions, splitText } from './split';
