import type { Page } from 'playwright-core';
import { LIMITS } from '@/lib/limits';
import type { Link } from '../types';

/** Taller pages are cut here, in pixels. */
const TALLEST_SCREENSHOT = 10_000;

interface Sight {
  title: string;
  text: string;
  links: Link[];
  height: number;
}

const LOOK = `(() => {
  const links = new Map();
  for (const { href, innerText } of document.links) {
    const [url] = href.split('#');
    if (/^https?:/.test(url) && url !== location.href.split('#')[0] && !links.get(url)) links.set(url, innerText.replace(/\\s+/g, ' ').trim());
  }
  const sight = JSON.stringify({
    title: document.title,
    text: (document.body?.innerText ?? document.documentElement.textContent).trim(),
    links: [...links].map(([url, text]) => ({ url, text })),
    height: document.documentElement.scrollHeight,
  });
  return sight.length > ${LIMITS.valueBytes} ? 'null' : sight;
})()`;

/** Null if it is too much. It is read in a world of its own, where the page's scripts have changed no function. */
export async function look(page: Page): Promise<Sight | null> {
  const session = await page.context().newCDPSession(page);
  const { frameTree } = await session.send('Page.getFrameTree');
  const world = await session.send('Page.createIsolatedWorld', { frameId: frameTree.frame.id });
  const { result } = await session.send('Runtime.evaluate', { expression: LOOK, contextId: world.executionContextId });
  return JSON.parse(result.value);
}

export function photograph(page: Page, kind: 'window' | 'page', height: number): Promise<Buffer> {
  const clip = { x: 0, y: 0, width: page.viewportSize()?.width ?? 0, height: Math.min(height, TALLEST_SCREENSHOT) };
  return page.screenshot(kind === 'page' ? { fullPage: true, clip } : {});
}
