import { asText } from '@/lib/json';
import { Branch, implement } from '../../runner';
import { switchNode } from './definition';

export const runSwitch = implement(switchNode, ({ value, cases }, { input }) => {
  const text = asText(value);
  return new Branch(text !== '' && cases.includes(text) ? text : 'default', input);
});
