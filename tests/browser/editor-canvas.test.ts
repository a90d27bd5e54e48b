import { expect, it } from 'vitest';
import { edgeKey } from '@/lib/graph/editing/edges';
import { describeInBrowser, expectAccessible } from '../support/browser';
import { flow, line, node, set } from '../support/flows';
import { card, inspector, openEditor, pickFromMenu, port, press, select, textbox } from './editor';

const edges = (file) => file.edges.map(edgeKey);
const ids = (file) => file.nodes.map(({ id }) => id);

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

async function drag(page, locator, to) {
  await locator.hover();
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 40 });
  await page.mouse.up();
}

describeInBrowser('the editor’s canvas', (site) => {
  it('makes a retry of an edge that leads back, with a limit that can be changed', async () => {
    const { page, saved } = await openEditor(site, line([set('draft', 1), node('ok', 'condition', { when: 'true' })]));
    await drag(page, port(page, 'ok', 'port:false'), await centreOf(card(page, 'draft')));
    await press(page, 'Up to 3 passes');
    await textbox(page, 'Most passes').fill('1');
    await page.getByText('Give a whole number from 2 to 100.').waitFor();
    await textbox(page, 'Most passes').fill('5');
    await saved((file) => file.edges[2]).toEqual({ from: 'ok', to: 'draft', port: 'false', retry: { maxPasses: 5 } });
  });

  it('lets only a model into a model port', async () => {
    const file = flow([node('ask', 'ai-prompt'), node('llm', 'ai-model'), set('other', 1)], 'begin>ask');
    const { page, saved } = await openEditor(site, file, { colorScheme: 'dark' });
    await drag(page, port(page, 'other', 'port:out'), await centreOf(port(page, 'ask', 'slot:model')));
    await drag(page, port(page, 'llm', 'slot:model'), await centreOf(port(page, 'other', 'in')));
    await drag(page, port(page, 'llm', 'slot:model'), await centreOf(port(page, 'ask', 'slot:model')));
    await saved(edges).toEqual(['begin:ask:out', 'llm:ask:model']);
    await expectAccessible(page);
  });

  it('takes a node into a loop and out again, and undoes each move', async () => {
    const { page, saved } = await openEditor(site, flow([node('each', 'for-each'), set('send', 1)], 'begin>each'));
    const parent = () => saved((file) => file.nodes[2].parent);
    const inside = await centreOf(card(page, 'each'));
    await drag(page, card(page, 'send'), { ...inside, y: inside.y + 20 });
    await parent().toBe('each');
    await drag(page, card(page, 'send'), { ...inside, y: inside.y + 280 });
    await parent().toBeUndefined();
    await page.keyboard.press('Control+z');
    await parent().toBe('each');
  });

  it('adds a node where a drag from a port ends, and inserts one on an edge', async () => {
    const { page, saved } = await openEditor(site, line([set('last', 1)]));
    const [from, to] = [await centreOf(port(page, 'begin', 'port:out')), await centreOf(port(page, 'last', 'in'))];
    await drag(page, port(page, 'begin', 'port:out'), { x: to.x, y: to.y + 200 });
    await pickFromMenu(page, 'Message');
    await page.mouse.move((from.x + to.x) / 2, from.y);
    await press(page, 'Insert a node here');
    await pickFromMenu(page, 'Wait');
    await saved(edges).toEqual(['wait:last:out', 'begin:message:out', 'begin:wait:out']);
  });

  it('is worked by keyboard alone', async () => {
    const { page, saved } = await openEditor(site, flow([node('say', 'message')], ''));
    const keys = async (...presses) => {
      for (const key of presses) await page.keyboard.press(key);
    };
    await keys('Control+k');
    await expectAccessible(page);
    await pickFromMenu(page, 'begin');
    await keys('c');
    await pickFromMenu(page, 'say');
    await keys('Control+k');
    await pickFromMenu(page, 'say');
    await keys('e');
    await textbox(page, 'Text').and(page.locator(':focus')).waitFor();
    await page.keyboard.type('Hello');
    await keys('Escape', 'Control+d', 'Control+d', 'Delete', 'Control+z', 'Control+Shift+z', 'l');
    await saved((file) => [edges(file), ids(file), file.nodes[2]?.config]).toEqual([
      ['begin:say:out'],
      ['begin', 'say', 'say_2'],
      { text: 'Hello' },
    ]);
  });

  it('copies several nodes into another workflow, and explains a paste of anything else', async () => {
    const { page } = await openEditor(site, line([set('a', 1), set('b', '{{ a }}')]), {
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await select(page, 'a');
    await page.keyboard.down('Shift');
    await select(page, 'b');
    await page.keyboard.up('Shift');
    await inspector(page).getByText('2 nodes selected').waitFor();
    await page.keyboard.press('Control+c');

    const other = await openEditor(site, line([set('a', 2)]));
    await page.goto(other.path);
    await card(page, 'a').waitFor();
    await page.keyboard.press('Control+v');
    await other
      .saved((file) => [edges(file), file.nodes[3]?.config])
      .toEqual([['begin:a:out', 'a_2:b:out'], { values: '{{ a_2 }}' }]);
    await page.evaluate(() => navigator.clipboard.writeText('{"nodes": 1}'));
    await page.keyboard.press('Control+v');
    await page.getByText('The clipboard holds no nodes').first().waitFor();
  });

  it('shows a damaged draft, and lets it be mended', async () => {
    const file = flow(
      [node('odd', 'unheard-of'), set('a', 1), set('b', 1)],
      'begin>a a>b begin>odd a.gone>b odd>nowhere',
    );
    const { page, saved } = await openEditor(site, file);
    expect(await page.locator('.wire.loose').count()).toBe(2);
    await select(page, 'odd');
    await page.keyboard.press('Delete');
    await page.getByRole('group', { name: 'From a (gone) to b' }).press('Enter');
    await page.keyboard.press('Delete');
    await saved(edges).toEqual(['begin:a:out', 'a:b:out']);
    await page.getByRole('button', { name: 'Checks pass' }).waitFor();
  });

  it('opens with under 1.5 MB of script', async () => {
    const { page } = await openEditor(site, line([node('say', 'message')]));
    await page.waitForLoadState('networkidle');
    const bytes = await page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .filter(({ name }) => name.endsWith('.js'))
        .reduce((sum, script) => sum + script.decodedBodySize, 0),
    );
    expect(bytes).toBeGreaterThan(500_000);
    expect(bytes).toBeLessThan(1_500_000);
  });
});
