// The script that other sites load. It is written as React, and bundled with Preact in React's place.
import { createRoot } from 'react-dom/client';
import type { ChatLook } from '@/lib/nodes/trigger/web-chat/definition';
import { wordsOf } from './client';
import { subjectOf } from './shelf';
import { Visit } from './visit';
import { Widget } from './widget';

/** The bundle's CSS, which the build puts here. */
declare const STYLES: string;

const TAG = 'millrace-chat';
const script = document.currentScript as HTMLScriptElement;

/** `chat` is the channel's id, and `look` is JSON that overrides how it was published. */
class ChatElement extends HTMLElement {
  static observedAttributes = ['chat', 'identity', 'look'];
  private readonly root = createRoot(this.attachShadow({ mode: 'open' }));
  private current: { key: string; visit: Visit; look: Promise<ChatLook> } | undefined;

  constructor() {
    super();
    // Unlike a style element, this passes a page's content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES);
    (this.shadowRoot as ShadowRoot).adoptedStyleSheets = [sheet];
    // Seen from the page, these come from no text field, and would set off its shortcuts.
    for (const type of ['keydown', 'keypress', 'keyup'])
      this.addEventListener(type, (event) => event.stopPropagation());
  }

  connectedCallback() {
    void this.draw();
  }

  attributeChangedCallback() {
    void this.draw();
  }

  disconnectedCallback() {
    this.root.render(null);
  }

  private async draw() {
    if (!this.isConnected) return;
    const identity = this.getAttribute('identity');
    const url = new URL(`./${this.getAttribute('chat')}`, script.src).href;
    const key = `${url} ${subjectOf(identity)}`;
    if (this.current?.key !== key) {
      this.root.render(null);
      const visit = new Visit(url, identity);
      this.current = { key, visit, look: visit.client.look() };
    }
    const { current } = this;
    current.visit.identity = identity;
    try {
      const look = { ...(await current.look), ...JSON.parse(this.getAttribute('look') ?? '{}') };
      if (this.current === current && this.isConnected)
        this.root.render(<Widget visit={current.visit} look={look} inline={this.hasAttribute('inline')} />);
    } catch (error) {
      // A page's visitors are better off without a button that cannot work. Its author needs to know why.
      console.error(`Millrace chat: ${wordsOf(error)}`);
      if (this.hasAttribute('inline')) this.root.render(<p className="unavailable">{wordsOf(error)}</p>);
    }
  }
}

if (!customElements.get(TAG)) customElements.define(TAG, ChatElement);

const { chat, identity, page } = script.dataset;
if (chat) {
  // Some sites run their scripts again at each change of page.
  document.querySelector(`html > ${TAG}[chat="${CSS.escape(chat)}"]`)?.remove();
  const element = document.createElement(TAG);
  // The hosted page takes an identity from the fragment, which is sent to no server.
  const identify = () => {
    const signed = page === undefined ? identity : new URLSearchParams(location.hash.slice(1)).get('identity');
    element.setAttribute('identity', signed ?? '');
  };
  element.setAttribute('chat', chat);
  identify();
  // A frame that is given another person's address does not reload.
  if (page !== undefined) addEventListener('hashchange', identify);
  element.toggleAttribute('inline', page !== undefined);
  // Outside the body, no selector of the page counts it among its children, and no transform there moves it.
  (page === undefined ? document.documentElement : script.parentElement)?.append(element);
}
