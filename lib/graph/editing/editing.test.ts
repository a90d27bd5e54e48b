import { describe, expect, it } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { flow, line, node, set } from '@/tests/support/flows';
import { compile } from '../compile';
import { layOut } from '../layout';
import { addNode, anchorNear } from './adding';
import { excerpt, paste } from './clipboard';
import { canConnect, connect, edgeKey } from './edges';
import { boxesOf, overlaps } from './geometry';
import { idFault, renameNode } from './names';
import { findNode, removeNodes, setErrorPolicy, setParameter } from './nodes';
import { dropNodes, moveInto } from './placement';

const keys = (file) => file.edges.map(edgeKey);
const box = (file, id) => boxesOf(file, catalogue).get(id);
const looped = layOut(
  flow(
    [
      node('each', 'for-each', { items: [1] }),
      set('inner', '{{ loop.item }}', { parent: 'each' }),
      set('after', '{{ each.items }}'),
    ],
    'begin>each each>after',
  ),
  catalogue,
);

describe('connecting', () => {
  it('makes a retry of an edge that leads back, and of no other', () => {
    const file = connect(connect(line([set('a'), set('b')]), { from: 'b', to: 'a' }), { from: 'begin', to: 'b' });
    expect(file.edges.slice(2)).toEqual([
      { from: 'b', to: 'a', retry: { maxPasses: 3 } },
      { from: 'begin', to: 'b' },
    ]);
    expect(compile(file, catalogue).problems).toEqual([]);
  });

  it('takes only a carrier into a slot, and one at a time', () => {
    const file = flow([node('ask', 'ai-prompt'), node('a', 'ai-model'), node('b', 'ai-model')], 'a>ask@model');
    expect(canConnect(file, { from: 'begin', to: 'ask', slot: 'model' }, catalogue)).toBe(false);
    expect(canConnect(file, { from: 'b', to: 'ask' }, catalogue)).toBe(false);
    expect(keys(connect(file, { from: 'b', to: 'ask', slot: 'model' }))).toEqual(['b:ask:model']);
  });

  it('refuses to cross the border of a loop, or to lead into Start', () => {
    expect(canConnect(looped, { from: 'begin', to: 'inner' }, catalogue)).toBe(false);
    expect(canConnect(looped, { from: 'after', to: 'begin' }, catalogue)).toBe(false);
  });
});

describe('adding', () => {
  it('puts a second carrier beside the first', () => {
    const file = layOut(flow([node('ask', 'ai-agent'), node('llm', 'ai-model')], 'begin>ask llm>ask@model'), catalogue);
    const anchor = { kind: 'slot', node: 'ask', slot: 'memory' };
    const added = addNode(file, catalogue.get('agent-memory'), { anchor }, catalogue);
    expect(box(added, 'agent_memory').y).toBe(box(added, 'llm').y);
    expect(overlaps(box(added, 'agent_memory'), box(added, 'llm'))).toBe(false);
  });

  it('inserts on an edge, makes room, and keeps the order of the edges into its target', () => {
    const file = layOut(flow([set('a'), set('b')], 'begin>a a>b begin>b'), catalogue);
    const added = addNode(file, catalogue.get('condition'), { anchor: { kind: 'edge', key: 'a:b:out' } }, catalogue);
    expect(keys(added)).toEqual(['begin:a:out', 'condition:b:true', 'begin:b:out', 'a:condition:out']);
    expect(box(added, 'b').x).toBeGreaterThan(box(added, 'condition').x + box(added, 'condition').width);
  });

  it('follows the first free port, under an id that no variable has', () => {
    const file = flow([node('ok', 'condition'), set('a')], 'begin>ok ok.true>a', { variables: [{ name: 'message' }] });
    const definition = catalogue.get('message');
    const anchor = anchorNear(file, findNode(file, 'ok'), definition, catalogue);
    expect(keys(addNode(file, definition, { anchor }, catalogue))).toContain('ok:message_2:false');
  });

  it('pushes aside what follows a loop that grows', () => {
    const added = addNode(
      looped,
      catalogue.get('set'),
      { anchor: { kind: 'after', node: 'inner', port: 'out' } },
      catalogue,
    );
    expect(findNode(added, 'set').parent).toBe('each');
    expect(overlaps(box(added, 'each'), box(added, 'after'))).toBe(false);
  });
});

describe('loops', () => {
  it('take in a node that is dropped on them, and let go of one that is dragged clear', () => {
    const by = {
      x: box(looped, 'inner').x - box(looped, 'after').x,
      y: box(looped, 'inner').y - box(looped, 'after').y,
    };
    expect(findNode(dropNodes(looped, ['after'], by, catalogue), 'after').parent).toBe('each');
    expect(findNode(dropNodes(looped, ['inner'], { x: 150, y: 0 }, catalogue), 'inner').parent).toBe('each');
    expect(findNode(dropNodes(looped, ['inner'], { x: 0, y: 400 }, catalogue), 'inner').parent).toBeUndefined();
    expect(overlaps(...['inner', 'each'].map((id) => box(moveInto(looped, 'inner', undefined, catalogue), id)))).toBe(
      false,
    );
  });

  it('are moved and removed with what is inside them', () => {
    const moved = dropNodes(looped, ['each', 'inner'], { x: 0, y: 400 }, catalogue);
    expect(findNode(moved, 'inner')).toMatchObject({ parent: 'each', position: { y: box(looped, 'inner').y + 400 } });
    expect(removeNodes(looped, ['each'])).toMatchObject({ nodes: [{ id: 'begin' }, { id: 'after' }], edges: [] });
  });
});

describe('settings', () => {
  it('drop a blank value from the config', () => {
    const file = line([node('say', 'message', { text: 'Hi' })]);
    expect(findNode(setParameter(file, 'say', 'text', '', catalogue), 'say').config).toStrictEqual({});
  });

  it('carry an edge along while its case is cleared and typed again', () => {
    let file = flow([node('pick', 'switch', { cases: ['a', 'b'] }), set('x'), set('y')], 'pick.a>x pick.b>y');
    for (const first of ['', 'b', 'bc']) file = setParameter(file, 'pick', 'cases', [first, 'b'], catalogue);
    expect(keys(file)).toEqual(['pick:x:bc', 'pick:y:b']);
  });

  it('remove the error edges with the error port', () => {
    const file = flow([set('a', 1, { onError: { then: 'route' } }), set('b')], 'a>b a.error>b');
    const changed = setErrorPolicy(file, 'a', { retries: 0, then: 'fail' });
    expect([keys(changed), findNode(changed, 'a').onError]).toEqual([['a:b:out'], undefined]);
  });
});

describe('renaming', () => {
  const configs = (file) => file.nodes.slice(1).map(({ config }) => config);

  it('rewrites edges, parents and references', () => {
    const file = renameNode(looped, 'each', 'rows', catalogue);
    expect(findNode(file, 'after').config).toEqual({ values: '{{ rows.items }}' });
    expect(compile(file, catalogue).problems).toEqual([]);
  });

  it('reads each field as what it is', () => {
    const nodes = [
      set('route', 1),
      node('a', 'router', { conditionField: 'route' }),
      node('b', 'router', { conditionField: 'node_outputs.route.kind' }),
      node('c', 'router', { conditionExpression: 'route.kind == "route"' }),
      node('d', 'switch', { cases: ['{{ route }}'] }),
    ];
    expect(configs(renameNode(line(nodes), 'route', 'way', catalogue)).slice(1)).toEqual([
      { conditionField: 'route' },
      { conditionField: 'node_outputs.way.kind' },
      { conditionExpression: 'way.kind == "route"' },
      { cases: ['{{ route }}'] },
    ]);
  });

  it('leaves a name alone where it means a variable, or the input', () => {
    const file = line([set('topic', '{{ topic }}'), set('b', '{{ topic + begin.a }}')], {
      variables: [{ name: 'topic' }],
    });
    expect(configs(renameNode(renameNode(file, 'topic', 'a', catalogue), 'begin', 'entry', catalogue))).toEqual([
      { values: '{{ topic }}' },
      { values: '{{ a + begin.a }}' },
    ]);
  });

  it.each(['after', 'loop', 'Math', '2nd', ''])('refuses the id "%s"', (id) => {
    expect(idFault(looped, id)).toBeTypeOf('string');
  });
});

it('pastes nodes under new ids that still refer to each other, clear of the originals', () => {
  const file = paste(looped, excerpt(looped, ['each', 'after']), box(looped, 'each'), catalogue);
  expect(file.nodes.slice(4)).toMatchObject([
    { id: 'each_2' },
    { id: 'inner_2', parent: 'each_2' },
    { id: 'after_2', config: { values: '{{ each_2.items }}' } },
  ]);
  expect(keys(file).slice(2)).toEqual(['each_2:after_2:out']);
  expect(overlaps(box(file, 'each'), box(file, 'each_2'))).toBe(false);
});
