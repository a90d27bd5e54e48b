// A workflow such as a support team would draw, with a model server that lets it run.
import { fakeCompletions } from '../support/fake-completions';
import { flow, node } from '../support/flows';

const EMAIL = 'Order 4471 arrived with a cracked lid. Could I have my money back?';

const at = (x: number, y: number, label?: string) => ({ position: { x, y }, label });

export async function showcase() {
  const model = await fakeCompletions(({ messages }) =>
    JSON.stringify(messages).includes('Classify a text')
      ? { say: 'refund', usage: { prompt_tokens: 412, completion_tokens: 3 } }
      : {
          say: 'We are sorry about the cracked lid. Order 4471 is refunded in full, and you need not send it back.',
          usage: { prompt_tokens: 1630, completion_tokens: 148 },
        },
  );
  const llm = (name: string, inputUsdPerMillion: number) => ({
    ...model.config,
    model: name,
    price: { inputUsdPerMillion, outputUsdPerMillion: 5 * inputUsdPerMillion },
  });
  const tools = Object.entries({
    find_order: 'Finds an order by its number',
    check_stock: 'Says whether an item is in stock',
  }).map(([name, description]) => ({ type: 'function', name, description, code: 'return args;' }));
  const system = 'You handle refunds for a kitchenware shop. Check the order first. Be brief and kind.';
  const nodes = [
    node(
      'triage',
      'ai-classify',
      { text: '{{ email }}', labels: [{ name: 'question' }, { name: 'refund' }] },
      at(256, 40, 'Sort the e-mail'),
    ),
    node('small', 'ai-model', llm('small', 1), at(200, 300, 'Fast model')),
    node('faq', 'message', { text: 'Our help pages answer this.' }, at(528, -20, 'Point to the FAQ')),
    node('refunds', 'ai-agent', { message: '{{ email }}', system, tools }, at(528, 130, 'Handle the refund')),
    node('large', 'ai-model', llm('large', 3), at(440, 300, 'Careful model')),
    node('memory', 'agent-memory', {}, at(680, 300, 'Customer history')),
    node('review', 'ask-person', { prompt: 'Send this? {{ refunds.reply }}' }, at(800, 100, 'Approve the reply')),
  ];
  const edges =
    'begin>triage triage.question>faq triage.refund>refunds refunds>review small>triage@model large>refunds@model memory>refunds@memory';
  const text = 'Refund policy\nDamaged goods are refunded in full. A person approves each reply.';
  const file = flow(nodes, edges, {
    name: 'Support inbox',
    description: 'Sorts a customer’s e-mail, drafts a reply, and has a person approve it.',
    budgetUsd: 0.25,
    variables: [{ name: 'email', type: 'text', default: EMAIL }],
    notes: [{ id: 'note', text, position: { x: 0, y: 150 }, size: { width: 208, height: 102 } }],
  });
  return { ...file, nodes: file.nodes.map((entry) => ({ ...at(0, 40), ...entry })) };
}
