// An untrained GGUF model that is only a next-token table. It greets; thinks first if asked to; calls get_weather when
// offered tools; says "Sunny." after a tool result; and never stops if the message is "loop".
const WIDTH = 64;
const CHAINS = [
  ['<|plain|>', 'Hello', '▁from', '▁the', '▁toy', '▁model.', '</s>'],
  ['<|tool|>', '<tool_call>', '{"name":"get_weather",', '"arguments":{"city":"Paris"}}', '</tool_call>', '</s>'],
  ['<|think|>', '<think>', 'Pondering.', '</think>', 'Hello'],
  ['<|after|>', 'Sunny.', '</s>'],
  ['<|loop|>', '▁again', '▁again'],
];
const words = [...new Set(CHAINS.flat())].filter((word) => word !== '</s>');
const bytes = Array.from({ length: 256 }, (_, i) => `<0x${i.toString(16).toUpperCase().padStart(2, '0')}>`);
const tokens = ['<unk>', '<s>', '</s>', ...bytes, '▁', ...words];

const TOKEN_TYPE = { normal: 1, unknown: 2, control: 3, userDefined: 4, byte: 6 };

function tokenType(token: string, index: number): number {
  if (index < 3) return index === 0 ? TOKEN_TYPE.unknown : TOKEN_TYPE.control;
  if (bytes.includes(token)) return TOKEN_TYPE.byte;
  return token.startsWith('<') ? TOKEN_TYPE.userDefined : TOKEN_TYPE.normal;
}

const u32 = (n: number) => Buffer.from(Uint32Array.of(n).buffer);
const u64 = (n: number) => Buffer.from(BigUint64Array.of(BigInt(n)).buffer);
const f32 = (n: number) => Buffer.from(Float32Array.of(n).buffer);
const utf8 = (text: string) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
const integer = (n: number) => [u32(4), u32(n)];
const float = (n: number) => [u32(6), f32(n)];
const string = (text: string) => [u32(8), utf8(text)];
const list = (type: number, items: Buffer[]) => [u32(9), u32(type), u64(items.length), ...items];

function tensors(embeds: boolean) {
  const input = new Float32Array(tokens.length * WIDTH);
  const output = new Float32Array(tokens.length * WIDTH);
  const state = (token = '') => words.indexOf(token) + 1;
  for (const [i, token] of tokens.entries()) input[i * WIDTH + state(token)] = 1;
  if (embeds) for (const at of input.keys()) input[at] = Math.sin(at * at);
  output[tokens.indexOf('Hello') * WIDTH] = 5;
  for (const chain of CHAINS) {
    for (const [i, token] of chain.slice(1).entries()) output[tokens.indexOf(token) * WIDTH + state(chain[i])] = 5;
  }
  const norms = ['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'];
  const idle = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return [
    { name: 'token_embd', shape: [WIDTH, tokens.length], values: input },
    { name: 'output', shape: [WIDTH, tokens.length], values: output },
    ...norms.map((name) => ({ name, shape: [WIDTH], values: new Float32Array(WIDTH).fill(1) })),
    ...idle.map((name) => ({ name: `blk.0.${name}`, shape: [WIDTH, WIDTH], values: new Float32Array(WIDTH * WIDTH) })),
  ];
}

export const TOY_CONTEXT = 32_768;

/** With `embeds`, it is a model that averages a fixed vector for each byte, and reads 512 tokens. */
export function toyWeights(embeds: boolean): Buffer {
  const settings = Object.entries({
    'general.architecture': string('llama'),
    'general.file_type': integer(0),
    'llama.context_length': integer(embeds ? 512 : TOY_CONTEXT),
    ...(embeds && { 'llama.pooling_type': integer(1) }),
    'llama.embedding_length': integer(WIDTH),
    'llama.block_count': integer(1),
    'llama.feed_forward_length': integer(WIDTH),
    'llama.attention.head_count': integer(1),
    'llama.attention.head_count_kv': integer(1),
    'llama.attention.layer_norm_rms_epsilon': float(1e-5),
    'llama.rope.dimension_count': integer(WIDTH),
    'llama.vocab_size': integer(tokens.length),
    'tokenizer.ggml.model': string('llama'),
    'tokenizer.ggml.tokens': list(8, tokens.map(utf8)),
    'tokenizer.ggml.scores': list(6, Array(tokens.length).fill(f32(0))),
    'tokenizer.ggml.token_type': list(5, tokens.map(tokenType).map(u32)),
    'tokenizer.ggml.bos_token_id': integer(1),
    'tokenizer.ggml.eos_token_id': integer(2),
    'tokenizer.ggml.unknown_token_id': integer(0),
  });
  const weights = tensors(embeds);
  let offset = 0;
  const header = Buffer.concat([
    ...[Buffer.from('GGUF'), u32(3), u64(weights.length), u64(settings.length)],
    ...settings.flatMap(([key, value]) => [utf8(key), ...value]),
    ...weights.flatMap(({ name, shape, values }) => {
      const entry = [utf8(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset)];
      offset += values.byteLength;
      return entry;
    }),
  ]);
  const padding = Buffer.alloc((32 - (header.length % 32)) % 32);
  return Buffer.concat([header, padding, ...weights.map(({ values }) => Buffer.from(values.buffer))]);
}

export const TOY_CHAT_TEMPLATE = [
  '{{- $last := "" }}{{ $text := "" }}{{ if .Tools }}tools: {{ range .Tools }}{{ . }}{{ end }}{{ end }}',
  '{{ range .Messages }}{{ $last = .Role }}{{ $text = .Content }}[{{ .Role }}]{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ .Content }}',
  '{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}{{ end }}',
  '{{ if eq $last "tool" }}<|after|>{{ else if eq $text "loop" }}<|loop|>{{ else if .Tools }}<|tool|>{{ else if .Think }}<|think|>{{ else }}<|plain|>{{ end }}',
].join('');
