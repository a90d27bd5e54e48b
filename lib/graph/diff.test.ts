import { describe, expect, it } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { diff, substanceOf, withRemoved } from './diff';
import { workflowFile } from './workflow';

const base = () =>
  workflowFile.parse({
    format: 1,
    name: 'Orders',
    nodes: [
      { id: 'begin', type: 'start', config: { variables: [{ name: 'a' }, { name: 'b' }] } },
      { id: 'call', type: 'http', config: { url: 'https://a.test', headers: { accept: 'text/csv', x: '1' } } },
      { id: 'say', type: 'message', config: { text: 'Hi' } },
    ],
    edges: [
      { from: 'begin', to: 'call' },
      { from: 'call', to: 'say' },
    ],
  });

function changed(change) {
  const file = base();
  change(file);
  return { file, differs: substanceOf(file) !== substanceOf(base()), ...diff(base(), file, catalogue) };
}

describe('a diff', () => {
  it('ignores positions, pins, notes, a set-aside loop and how the file is spelled', () => {
    const result = changed((file) => {
      const { url, headers } = file.nodes[1].config;
      Object.assign(file.nodes[1], { position: { x: 1, y: 2 }, pin: { output: 1 }, config: { headers, url } });
      file.edges[0] = { port: 'out', to: 'call', from: 'begin' };
      file.agent = { loop: { nodes: [], edges: [] } };
      file.notes = [{ text: 'Mind the gap' }];
    });
    expect(result).toMatchObject({ differs: false, settings: [], nodes: [], edges: [] });
  });

  it.each([
    [(file) => (file.nodes[1].config.headers.accept = '*/*'), ['Headers', 'accept'], 'text/csv', '*/*'],
    [(file) => (file.nodes[1].config.method = 'POST'), ['Method'], undefined, 'POST'],
    [(file) => (file.nodes[1].onError = { retries: 2 }), ['If this step fails', 'Retries'], undefined, 2],
    [(file) => (file.nodes[2].type = 'output'), ['Type'], 'message', 'output'],
    [(file) => (file.nodes[0].config.variables[1].type = 'text'), ['Variables', 'b', 'Type'], undefined, 'text'],
    [(file) => file.nodes[0].config.variables.unshift({ name: 'c' }), ['Variables', 'c', 'Name'], undefined, 'c'],
    [(file) => (file.nodes[2].config.text = null), ['Text'], 'Hi', null],
  ])('names the one field that changed, by its labels (%#)', (change, place, before, after) => {
    const { nodes, differs } = changed(change);
    expect(differs).toBe(true);
    expect(nodes).toMatchObject([{ mark: 'changed', fields: [{ place, before, after }] }]);
  });

  it('shows settings, and an order that a run can tell', () => {
    const { settings, differs } = changed((file) => Object.assign(file, { budgetUsd: 2 }).nodes.reverse());
    expect(differs).toBe(true);
    expect(settings.map(({ place }) => place)).toEqual([['Budget in dollars'], ['Order of nodes']]);
  });

  it('marks nodes and edges, and puts the removed ones back for the canvas', () => {
    const { file, ...changes } = changed((file) => {
      file.nodes[2].id = 'tell';
      file.edges[1].to = 'tell';
    });
    const marks = [...changes.nodes, ...changes.edges].map(({ key, mark }) => `${key} ${mark}`);
    expect(marks).toEqual(['tell added', 'say removed', 'call:tell:out added', 'call:say:out removed']);
    expect(withRemoved(file, changes).nodes.map(({ id }) => id)).toEqual(['begin', 'call', 'tell', 'say']);
  });
});
