import { isProbablyReaderable, Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import type { Contents, Link, Source } from '../types';
import { decode } from './decode';
import { toMarkdown } from './markdown';

const NEVER_SHOWN = 'title, script, style, noscript, template, svg, iframe, dialog:not([open])';
const AROUND_CONTENT = 'nav, [role=navigation], [role=banner], [role=contentinfo], [role=search], body > footer';
/** An article that holds less of a page's text than this is only one of several things on it. */
const ARTICLE_SHARE = 0.7;

const oneLine = (text: string | null | undefined) => (text ?? '').replace(/\s+/g, ' ').trim();

export function decodeHtml(source: Source): string {
  const start = Buffer.from(source.bytes.subarray(0, 4096)).toString('latin1');
  return decode(source, /<meta[^>]+charset=["']?([\w.:-]+)/i.exec(start)?.[1]);
}

export const parsePage = (html: string): Document => parseHTML(html).document;

function remove(page: Document, selector: string): void {
  for (const element of page.querySelectorAll(selector)) element.remove();
}

function linksOf(page: Document, address: string | undefined): Link[] {
  const base = URL.parse(page.querySelector('base[href]')?.getAttribute('href') ?? '', address)?.href ?? address;
  const links = new Map<string, string>();
  for (const anchor of page.querySelectorAll('a[href], area[href]')) {
    const href = anchor.getAttribute('href') ?? '';
    const url = URL.parse(href, base);
    if (href.startsWith('#') || !url || !/^https?:$/.test(url.protocol)) continue;
    url.hash = '';
    if (!links.get(url.href)) links.set(url.href, oneLine(anchor.textContent));
  }
  return [...links].map(([url, text]) => ({ url, text }));
}

/** The page's title and links. What it never shows is taken out of it. */
export function survey(page: Document, url: string | undefined): { title: string; links: Link[] } {
  const title = oneLine(page.querySelector('title:not(svg *)')?.textContent || page.querySelector('h1')?.textContent);
  remove(page, NEVER_SHOWN);
  return { title, links: linksOf(page, url) };
}

export const textOf = (html: string) => toMarkdown(html, { links: false });

/** All that it shows. */
export function wholeText(html: string): string {
  const page = parsePage(html);
  remove(page, NEVER_SHOWN);
  return textOf(page.toString());
}

/** Without menus and footers: what the page marks as its content, or else its article, if it is mostly one. */
export function mainText(page: Document): string {
  remove(page, AROUND_CONTENT);
  const [main, other] = page.querySelectorAll('main, [role=main]:not(main *)');
  const marked = main && !other ? textOf(main.outerHTML) : '';
  if (marked !== '') return marked;
  const whole = textOf(page.toString());
  if (!page.querySelector('html > body') || !isProbablyReaderable(page)) return whole;
  const { content, title } = new Readability(page).parse() ?? {};
  const article = textOf(content ?? '');
  if (article.length < whole.length * ARTICLE_SHARE) return whole;
  return title ? `# ${title}\n\n${article}` : article;
}

export function readHtml(source: Source): Contents {
  const page = parsePage(decodeHtml(source));
  return { ...survey(page, source.url), parts: [{ text: mainText(page) }] };
}
