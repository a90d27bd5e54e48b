import { expect, it } from 'vitest';
import { renameInExpression, renameInTemplate } from './rename';

const renames = new Map([['draft', 'x']]);

it.each([
  ['draft.reply + draft?.text', 'x.reply + x?.text'],
  ['other.draft + "draft" + drafted /* draft */', 'other.draft + "draft" + drafted /* draft */'],
  ['({ draft, [draft]: 1, a: { draft: draft } })', '({ draft: x, [x]: 1, a: { draft: x } })'],
  ['`draft ${draft.text}`', '`draft ${x.text}`'],
  ['draft.items.map(draft => draft.id)', 'x.items.map(draft => draft.id)'],
  ['a.map(({ draft }) => draft).concat(draft)', 'a.map(({ draft }) => draft).concat(x)'],
  ['a.map(({ draft: d }) => d + draft.n)', 'a.map(({ draft: d }) => d + x.n)'],
  ['a.map(x => x + draft.n)', 'a.map(x => x + state.node_outputs.x.n)'],
  ["state.node_outputs.draft ?? state['node_outputs']['draft']", "state.node_outputs.x ?? state['node_outputs']['x']"],
  ['state.draft + ${variable.draft}', 'state.draft + ${variable.draft}'],
  ['{{ draft.ok }}', '{{ x.ok }}'],
  ['draft +', 'draft +'],
])('rewrites %s as %s', (before, after) => {
  expect(renameInExpression(before, renames)).toBe(after);
});

it('leaves the text around expressions alone, and goes on past one that does not parse', () => {
  expect(renameInTemplate('draft {{ "{{ draft }}" }} {{ draft + }} {{draft.text}}', renames)).toBe(
    'draft {{ "{{ draft }}" }} {{ draft + }} {{x.text}}',
  );
});

it('swaps two names at once', () => {
  expect(renameInExpression('a + b', new Map(Object.entries({ a: 'b', b: 'a' })))).toBe('b + a');
});
