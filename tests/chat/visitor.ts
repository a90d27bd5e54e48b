import { client } from '../support/client';
import { flow, node } from '../support/flows';
import { until } from '../support/until';

/** A Web Chat trigger called `begin`, and then these nodes: one after another unless `edges` says otherwise. */
export function chatFlow(config, nodes, edges?) {
  const file = flow(nodes, edges ?? nodes.map(({ id }, at) => `${nodes[at - 1]?.id ?? 'begin'}>${id}`).join(' '));
  return { ...file, name: 'Support', nodes: [node('begin', 'web-chat', config), ...nodes] };
}

let keys = 0;

/** Speaks to a chat as its widget does. */
export function visitorAt(url: () => string, publicId: string, headers = {}) {
  const http = client(url, headers);
  const at = (path) => `/../../chat/${publicId}${path}`;
  const visitor = {
    headers,
    send: (method, path, body?) => http.send(method, at(path), body),
    request: (method, path, body?, more?) => http.request(method, at(path), body, more),
    ok: (method, path, body?) => http.ok(method, at(path), body),
    say: (text, more = {}) => visitor.ok('POST', '/messages', { key: `key-${++keys}`, text, ...more }),
    upload(name, bytes, type?) {
      const form = new FormData();
      form.set('file', new Blob([bytes], { type }), name);
      return visitor.request('POST', '/files', form);
    },

    /** `wire` is all that the stream has sent, and `messages` and `streamed` what that adds up to. */
    async listen() {
      const answer = await visitor.send('GET', '/events');
      if (!answer.ok) throw new Error(await answer.text());
      const reader = answer.body.pipeThrough(new TextDecoderStream()).getReader();
      const heard = {
        wire: '',
        messages: undefined,
        streamed: '',
        hangUp: () => reader.cancel().catch(() => {}),
        /** The latest reply, once it has this status. */
        reply: (status = 'done') =>
          until(
            () => [heard.messages.at(-1)?.reply].find((reply) => reply?.status === status),
            `a reply that is ${status}`,
          ),
      };
      void (async () => {
        let taken = 0;
        for (let read = await reader.read(); !read.done; read = await reader.read()) {
          heard.wire += read.value;
          const events = heard.wire.split('\n\n').slice(taken, -1);
          taken += events.length;
          for (const event of events
            .filter((text) => text.startsWith('data'))
            .map((text) => JSON.parse(text.slice(5)))) {
            if (event.type === 'history') heard.messages = event.messages;
            if (event.type === 'message') heard.messages[event.message.position - 1] = event.message;
            if (event.type === 'text') heard.streamed = (event.restart ? '' : heard.streamed) + event.text;
          }
        }
      })().catch(() => {});
      await until(() => heard.messages, 'the history');
      return heard;
    },
  };
  return visitor;
}

/** Publishes the workflow, and gives the ways to reach its chat. */
export async function openChat(api, workflow, url?: () => string) {
  const workflowId = await api.publish(workflow);
  const listed = await api.send('GET', `/workflows/${workflowId}/channels`);
  const [channel] = (await listed.json()).items;
  const as = (headers?) => visitorAt(url ?? (() => new URL(listed.url).origin), channel.publicId, headers);
  return {
    workflowId,
    channel,
    as,
    runs: async () => (await api.ok('GET', `/runs?workflowId=${workflowId}`)).items,
    async visit(headers = {}) {
      const { token } = await as(headers).ok('POST', '/sessions');
      return { id: token.split('.')[0], ...as({ ...headers, authorization: `Bearer ${token}` }) };
    },
  };
}
