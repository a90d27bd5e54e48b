import { expect, it } from 'vitest';
import { edgeKey } from '@/lib/graph/editing/edges';
import { describeInBrowser, expectAccessible } from '../support/browser';
import { flow, line, node, set } from '../support/flows';
import {
  card,
  centreOf,
  drag,
  expectLightScript,
  inspector,
  openEditor,
  pickFromMenu,
  port,
  press,
  select,
  textbox,
} from './editor';

const edges = (file) => file.edges.map(edgeKey);
const ids = (file) => file.nodes.map(({ id }) => id);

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

  it('writes, colours, moves, resizes, copies and deletes a note, and undoes that', async () => {
    const { page, saved } = await openEditor(site, line([]), { permissions: ['clipboard-read', 'clipboard-write'] });
    const note = card(page, 'note:note');
    await page.keyboard.press('n');
    await page.getByRole('textbox', { name: 'Note' }).and(page.locator(':focus')).waitFor();
    await page.keyboard.type('Ask <b>Legal</b>');
    await page.keyboard.press('Escape');
    await note.getByText('Ask <b>Legal</b>').waitFor();
    await press(page, 'Make it blue');
    await saved((file) => file.notes?.[0]).toMatchObject({ text: 'Ask <b>Legal</b>', colour: 'blue' });

    const from = await centreOf(note);
    await drag(page, note, { x: from.x - 150, y: from.y + 100 });
    expect((await centreOf(note)).x).toBeLessThan(from.x - 100);
    const corner = await centreOf(note.locator('.grip'));
    await drag(page, note.locator('.grip'), { x: corner.x - 200, y: corner.y - 200 });
    await note.press('Alt+ArrowRight');
    await saved((file) => file.notes?.[0]?.size).toEqual({ width: 140, height: 48 });

    await page.keyboard.press('Control+c');
    await page.keyboard.press('Control+v');
    await saved((file) => file.notes?.map(({ id, colour }) => `${id} ${colour}`)).toEqual(['note blue', 'note_2 blue']);
    await page.keyboard.press('Control+a');
    await page.keyboard.press('Delete');
    await saved((file) => file.notes).toBeUndefined();
    await page.keyboard.press('Control+z');
    await saved((file) => file.notes?.length).toBe(2);
  });

  it('offers a menu on a node, an edge and the empty canvas', async () => {
    const { page, saved } = await openEditor(site, line([set('a', 1)]));
    const choose = (name) => page.getByRole('menuitem', { name }).click();
    await card(page, 'a').press('Shift+F10');
    await page.getByRole('menuitem', { name: 'Run this step' }).waitFor();
    await expectAccessible(page);
    await choose('Duplicate');
    await saved(ids).toEqual(['begin', 'a', 'a_2']);
    const outlet = await centreOf(port(page, 'begin', 'port:out'));
    await page.mouse.click(outlet.x + 14, outlet.y, { button: 'right' });
    await choose('Delete');
    await page.mouse.click(outlet.x, outlet.y + 200, { button: 'right' });
    await choose('Add a node');
    await pickFromMenu(page, 'sleep');
    await saved((file) => [edges(file), ids(file)]).toEqual([[], ['begin', 'a', 'a_2', 'wait']]);
    expect(await card(page, 'wait').boundingBox()).toMatchObject({ y: expect.closeTo(outlet.y + 200, -1) });
  });

  it('narrows the palette by category, finds a node by another word, and drops it on an edge', async () => {
    const { page, saved } = await openEditor(site, line([set('last', 1)]));
    const palette = page.getByRole('complementary', { name: 'Palette' });
    await palette.getByRole('radio', { name: 'People' }).click();
    await expect.poll(() => palette.getByRole('option').allInnerTexts()).toEqual(['Ask a person']);
    await palette.getByRole('combobox').fill('if');
    const outlet = await centreOf(port(page, 'begin', 'port:out'));
    await drag(page, palette.getByRole('option').first(), { x: outlet.x + 30, y: outlet.y });
    await saved(edges).toEqual(['condition:last:true', 'begin:condition:out']);
    await press(page, 'Show or hide the palette');
    await page.reload();
    await card(page, 'begin').waitFor();
    expect(await palette.count()).toBe(0);
  });

  it('fills a memory diamond with a new memory, and a model diamond with the model that is there', async () => {
    const { page, saved } = await openEditor(
      site,
      flow([node('bot', 'ai-agent'), node('llm', 'ai-model')], 'begin>bot'),
    );
    await port(page, 'bot', 'slot:memory').click();
    expect(await page.getByRole('dialog').getByRole('option').count()).toBe(1);
    await page.keyboard.press('Enter');
    await port(page, 'bot', 'slot:model').click();
    await page.getByRole('dialog').getByRole('option', { name: 'AI Model llm' }).click();
    await saved(edges).toEqual(['begin:bot:out', 'agent_memory:bot:memory', 'llm:bot:model']);
  });

  it('marks a pinned node, and the steps that a run did not pay for again', async () => {
    const { page } = await openEditor(site, line([set('a', 1, { pin: { output: 2 } }), set('b', 1), set('c', 1)]));
    await card(page, 'a').getByRole('img', { name: 'Pinned' }).waitFor();
    await press(page, 'Test');
    await card(page, 'a').getByText('Pinned').waitFor();
    await card(page, 'c').getByRole('img', { name: 'Succeeded' }).waitFor();
    await select(page, 'c');
    await page.keyboard.press('Control+k');
    await pickFromMenu(page, 'Run this step');
    await card(page, 'b').getByText('Reused').waitFor();
  });

  it('checks a pattern, although the engine for it comes late', async () => {
    const { page } = await openEditor(site, line([node('judge', 'ai-eval', { text: 'a', regex: '(?=a)' })]));
    await card(page, 'judge').getByRole('img', { name: 'without lookarounds' }).waitFor();
    expect(await page.getByRole('button', { name: 'Publish' }).isDisabled()).toBe(true);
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
    await expectLightScript(page);
  });
});
