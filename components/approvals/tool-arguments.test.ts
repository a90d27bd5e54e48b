import { expect, it } from 'vitest';
import { readInputs } from '../inputs/typed-text';
import { approvalOf, argumentFields, changedArguments } from './tool-arguments';

const tool = {
  name: 'mail',
  fixed: {},
  arguments: { to: 'a@example.com', cc: 'b@example.com', replyTo: null, priority: 1, undeclared: '007' },
  schema: {
    required: ['to', 'replyTo'],
    properties: {
      to: { type: 'string' },
      cc: { type: 'string' },
      replyTo: { type: ['string', 'null'] },
      priority: { enum: [1, 2] },
      urgent: { type: 'boolean' },
    },
  },
};
const decide = (typed) =>
  approvalOf(tool, readInputs(argumentFields(tool), new Map(Object.entries(typed)), tool.arguments));

it('adds nothing and takes nothing out when the form is left alone', () => {
  const { values, omit } = decide({});
  expect({ ...tool.arguments, ...values }).toEqual(tool.arguments);
  expect(omit).toEqual([]);
});

it('takes out an emptied argument, and keeps the type of each one that is changed', () => {
  expect(decide({ cc: '', priority: '2', urgent: 'false', undeclared: '8' })).toEqual({
    decision: 'approve',
    values: { to: 'a@example.com', priority: 2, urgent: false, undeclared: '8' },
    omit: ['cc'],
  });
});

it('refuses to empty a required argument', () => {
  expect(() => decide({ to: '' })).toThrow('"to" is required');
});

it('names the arguments that were changed, added or taken out', () => {
  const { cc: _, ...rest } = tool.arguments;
  expect(changedArguments(tool, { ...rest, priority: 2, urgent: true })).toEqual(['cc', 'priority', 'urgent']);
});
