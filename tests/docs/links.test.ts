import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { mentions, PAGES } from './manual';

const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replaceAll(/[^\w -]/g, '')
    .replaceAll(' ', '-');

const linksOf = (page) =>
  mentions(page, /\]\((?!https?:)([^)]+)\)/g).map((link) => {
    const [path, anchor] = link.split('#');
    return { link, anchor, target: path ? join(dirname(page), path) : page };
  });

const leadsSomewhere = ({ target, anchor }) =>
  existsSync(target) &&
  (!anchor ||
    mentions(target, /^#+ (.+)/gm)
      .map(anchorOf)
      .includes(anchor));

test.each(PAGES)('the links and source paths in %s lead somewhere', (page) => {
  expect(linksOf(page).filter((link) => !leadsSomewhere(link))).toEqual([]);
  const paths = mentions(page, /`((?:app|bench|components|lib|prisma|tests)\/[a-z\d./-]*)`/g);
  expect(paths.filter((path) => !existsSync(path))).toEqual([]);
});

test('the README leads to every page', () => {
  expect(linksOf('README.md').map(({ target }) => target)).toEqual(expect.arrayContaining(PAGES.slice(1)));
});
