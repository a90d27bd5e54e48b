import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import Markdown from './markdown';

const html = (text, pictureOrigins?) =>
  renderToStaticMarkup(createElement(Markdown, { text, pictureOrigins })).replace(/^.*?<div[^>]*>|<\/div>$/g, '');

test('HTML stays text, as a block and within a line', () => {
  expect(html('<script>a()</script>\n\nSay <b>hi</b> &amp; `&amp;`')).toBe(
    '<p>&lt;script&gt;a()&lt;/script&gt;</p><p>Say &lt;b&gt;hi&lt;/b&gt; &amp; <code>&amp;amp;</code></p>',
  );
});

test.each(['javascript:a()', 'JAVASCRIPT:a()', 'data:text/html,a', '//example.com', '/account/delete'])(
  'a link to %s is only its words',
  (href) => expect(html(`[here](${href}) [there][1]\n\n[1]: ${href}`)).toBe('<p>here there</p>'),
);

test('a picture loads only from a site that was named', () => {
  const loads = (src, origins?) => html(`![a](${src})`, origins).includes('<img');
  const ours = ['https://cdn.example'];
  expect(loads('https://cdn.example/a.png')).toBe(false);
  expect(loads('https://cdn.example/a.png', ours)).toBe(true);
  for (const src of [
    'https://cdn.example.other.example/a',
    'https://cdn.example@other.example/a',
    'http://cdn.example/a',
  ])
    expect(loads(src, ours)).toBe(false);
});

test('a text that would stall or overflow the parser is shown as it is', () => {
  for (const text of ['*a '.repeat(5000), `**${'a'.repeat(40_000)}**`]) expect(html(text)).toBe(`<p>${text}</p>`);
  expect(html('>'.repeat(30_000))).toBe(`<p>${'&gt;'.repeat(30_000)}</p>`);
});
