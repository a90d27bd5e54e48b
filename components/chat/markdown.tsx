import { ImageOff } from 'lucide-react';
import { memo } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import './markdown.css';

const PLUGINS = [remarkGfm];
const LINKABLE = /^(https?:\/\/|mailto:)/i;

const COMPONENTS: Components = {
  a: ({ href, children }) =>
    href ? (
      <a href={href} title={href} target="_blank" rel="noreferrer nofollow">
        {children}
      </a>
    ) : (
      children
    ),
  // A picture is fetched with no click, so a prompt injection could carry the conversation off in its address.
  img: ({ src, alt }) => (
    <span className="unloaded" title={`Pictures in a reply are not loaded. ${src ?? ''}`}>
      <ImageOff aria-hidden />
      {alt || 'Picture'}
    </span>
  ),
  input: ({ checked }) => (
    <span role="img" aria-label={checked ? 'Done' : 'To do'}>
      {checked ? '☑' : '☐'}
    </span>
  ),
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
};

/** A model's text. HTML in it stays text, links lead only to the web or to mail, and nothing is fetched. */
export default memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="markdown">
      <ReactMarkdown
        remarkPlugins={PLUGINS}
        components={COMPONENTS}
        urlTransform={(url) => (LINKABLE.test(url) ? url : undefined)}
      >
        {text}
      </ReactMarkdown>
    </div>
  );
});
