import { MillraceError } from '@/lib/errors';
import { unsupported } from '../errors';
import type { Link, Source } from '../types';
import { readContents } from '.';
import { detectFormat } from './detect';

interface Capture extends Source {
  captureAs: 'text' | 'html' | 'querySelector';
  querySelector?: string;
  /** Keeps menus and footers in the text. */
  wholePage?: boolean;
}

function select(page: Document, { name, querySelector = '' }: Capture): Element[] {
  let found: Set<Element>;
  try {
    found = new Set(page.querySelectorAll(querySelector));
  } catch {
    throw new MillraceError('INVALID_PARAMETER', `Selector: "${querySelector}" is not a valid CSS selector.`);
  }
  if (found.size > 0) return [...found];
  const message = `Nothing on ${name} matches "${querySelector}". Check the selector. A page that scripts draw needs the Browse node.`;
  throw new MillraceError('NO_MATCH', message);
}

/** A web page's text, its source, or the text of each element that a selector matches. */
export async function capturePage(capture: Capture): Promise<{ texts: string[]; title: string; links: Link[] }> {
  const { name, url, captureAs, wholePage } = capture;
  const format = await detectFormat(capture);
  if (captureAs === 'text' && format !== 'html') {
    const { parts, title = '' } = await readContents(capture);
    return { texts: parts.map(({ text }) => text), title, links: [] };
  }
  if (format !== 'html' && format !== 'text') throw unsupported(name, 'it is not a web page. Capture it as text.');

  const { decodeHtml, mainText, parsePage, survey, textOf } = await import('./html');
  const html = decodeHtml(capture);
  const page = parsePage(html);
  if (captureAs === 'html') return { ...survey(page, url), texts: [html] };
  if (captureAs === 'text')
    return { ...survey(page, url), texts: [wholePage ? textOf(page.toString()) : mainText(page)] };

  // They are found first, since the title or a script's JSON may be what is asked for.
  const elements = select(page, capture);
  const found = survey(page, url);
  const texts = elements.map((element) => {
    if (element.matches('script, style, title')) return element.textContent?.trim() ?? '';
    return element.matches('meta')
      ? (element.getAttribute('content') ?? '')
      : textOf(element.matches('table, pre, img') ? element.outerHTML : element.innerHTML);
  });
  return { ...found, texts };
}
