import { ImageOff } from 'lucide-react';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { createElement, Fragment, memo, type ReactNode } from 'react';
import { isAmong } from '@/lib/nodes/trigger/web-chat/origins';
import './markdown.css';

/** Parsing is done again for each piece that streams in, and a longer text would stall the page. */
const MOST_CHARACTERS = 40_000;
/** The parser's time grows with the square of the emphasis marks in a paragraph. */
const MOST_MARKS = 1000;
const LINKABLE = /^(https?:\/\/|mailto:)/i;
const NAMED: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\u00a0' };
const decoded = (text: string) => text.replace(/&(amp|lt|gt|quot|apos|nbsp);/g, (_, name) => NAMED[name] ?? '');

function picture({ href, text }: Tokens.Image, origins: string[]): ReactNode {
  const origin = /^https?:\/\/[\w.:-]+(?=\/)/i.exec(href)?.[0].toLowerCase();
  // A picture is fetched with no click, so a prompt injection could carry the conversation off in its address.
  if (origin && isAmong(origin, origins)) return <img src={decoded(href)} alt={text} referrerPolicy="no-referrer" />;
  return (
    <span className="unloaded" title={`This picture is not loaded. ${href}`}>
      <ImageOff aria-hidden />
      {text || 'Picture'}
    </span>
  );
}

function draw(tokens: Token[], origins: string[]): ReactNode {
  const wrap = (tag: string, inner: Token[], props?: object) => createElement(tag, props, draw(inner, origins));
  const row = (tag: string, cells: Tokens.TableCell[]) =>
    createElement('tr', null, ...cells.map((cell) => wrap(tag, cell.tokens, { style: { textAlign: cell.align } })));

  function one(token: MarkedToken): ReactNode {
    switch (token.type) {
      case 'paragraph':
        return wrap('p', token.tokens);
      case 'heading':
        return wrap(`h${token.depth}`, token.tokens);
      case 'blockquote':
      case 'strong':
      case 'em':
      case 'del':
        return wrap(token.type, token.tokens);
      case 'hr':
      case 'br':
        return createElement(token.type);
      case 'list':
        return wrap(token.ordered ? 'ol' : 'ul', token.items, token.ordered ? { start: token.start } : undefined);
      case 'list_item':
        return wrap('li', token.tokens, { className: token.task ? 'task-list-item' : undefined });
      case 'checkbox':
        return (
          <span role="img" aria-label={token.checked ? 'Done' : 'To do'}>
            {token.checked ? '☑ ' : '☐ '}
          </span>
        );
      case 'code':
        return (
          <pre>
            <code>{token.text}</code>
          </pre>
        );
      case 'codespan':
        return <code>{token.text}</code>;
      case 'table':
        return (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
          <table tabIndex={0}>
            <thead>{row('th', token.header)}</thead>
            {createElement('tbody', null, ...token.rows.map((cells) => row('td', cells)))}
          </table>
        );
      case 'link': {
        const href = decoded(token.href);
        if (!LINKABLE.test(href)) return draw(token.tokens, origins);
        return wrap('a', token.tokens, { href, title: href, target: '_blank', rel: 'noreferrer nofollow' });
      }
      case 'image':
        return picture(token, origins);
      case 'text':
        return token.tokens ? draw(token.tokens, origins) : decoded(token.text);
      case 'html':
        return token.block ? <p>{token.text.trimEnd()}</p> : token.text;
      case 'escape':
        return token.text;
      default:
        return null;
    }
  }

  return createElement(Fragment, null, ...(tokens as MarkedToken[]).map(one));
}

function formatted(text: string, origins: string[]): ReactNode {
  const isHeavy = (paragraph: string) => paragraph.split(/[*_~]/).length > MOST_MARKS;
  if (text.length > MOST_CHARACTERS || text.split('\n\n').some(isHeavy)) return <p>{text}</p>;
  try {
    return draw(Lexer.lex(text), origins);
  } catch {
    // Thousands of quotations inside each other overflow the stack.
    return <p>{text}</p>;
  }
}

/** A model's text. HTML in it stays text, links lead only to the web or to mail, and only pictures of the given sites load. */
export default memo(function Markdown({ text, pictureOrigins = [] }: { text: string; pictureOrigins?: string[] }) {
  return (
    <div className="markdown" dir="auto">
      {formatted(text, pictureOrigins)}
    </div>
  );
});
