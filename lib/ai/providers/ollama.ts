import type { Readable } from 'node:stream';
import { ReadableStream as WebStream } from 'node:stream/web';
import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4StreamPart } from '@ai-sdk/provider';
import { LRUCache } from 'lru-cache';
import { MillraceError } from '@/lib/errors';
import { fieldOf, parseJson } from '@/lib/json';
import { type Outbound, readBody } from '@/lib/platform/outbound';
import { type Access, bearer } from '../endpoint';
import { Refusal, TOO_LONG } from '../failure';
import { isFree } from '../prices';
import { inputSize } from '../size';
import { contentOf, endOf, parseLine, toOllamaMessages } from './ollama-wire';
import { send } from './transport';

const SMALLEST_CONTEXT = 8192;
const REPLY_TOKENS = 4096;

/** Ollama reloads a model whenever `num_ctx` changes, so a size is kept for as long as Ollama keeps an idle model. */
const loadedContexts = new LRUCache<string, number>({ max: 1000, ttl: 5 * 60_000 });

const overflows = (error: unknown) => error instanceof Refusal && /exceeds the context length/.test(error.message);

async function* linesOf(body: Readable): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of body.setEncoding('utf8')) {
    const lines = String(chunk).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines.filter(Boolean);
  }
  if (rest) yield rest;
}

async function* partsOf(body: Readable): AsyncGenerator<LanguageModelV4StreamPart> {
  for await (const text of linesOf(body)) {
    const line = parseLine(text);
    for (const part of contentOf(line)) {
      if (part.type === 'text' || part.type === 'reasoning')
        yield { type: `${part.type}-delta`, id: '', delta: part.text };
      else if (part.type === 'tool-call') yield part;
    }
    if (line.done) yield { type: 'finish', ...endOf(line) };
  }
}

/** Ollama's native chat API, the only one of its APIs in which a prompt can be kept from being cut. */
export class OllamaModel implements LanguageModelV4 {
  readonly specificationVersion = 'v4';
  readonly provider = 'ollama';
  readonly supportedUrls = {};
  private added: number | undefined;

  constructor(
    private readonly outbound: Outbound,
    private readonly access: Access,
    readonly modelId: string,
  ) {}

  /**
   * A Modelfile may put a SYSTEM text and whole messages before every prompt. Asked to render only, Ollama gives all of
   * that and generates nothing. /api/show would need a wider opening in the guard, and leaves the template unrendered.
   */
  async addedTokens(signal: AbortSignal): Promise<number> {
    if (this.added !== undefined || !isFree(this.access, this.modelId)) return this.added ?? 0;
    const options = { num_ctx: loadedContexts.get(this.key) ?? SMALLEST_CONTEXT, num_predict: 1 };
    const probe = { messages: [{ role: 'user', content: '.' }], stream: false, truncate: false, options };
    const answer = parseJson(String(await readBody(await this.chat({ ...probe, _debug_render_only: true }, signal))));
    this.added = Buffer.byteLength(String(fieldOf(fieldOf(answer, '_debug_info'), 'rendered_template') ?? ''));
    return this.added;
  }

  async doGenerate(options: LanguageModelV4CallOptions) {
    const line = parseLine(String(await readBody(await this.fitted(options, false))));
    return { content: contentOf(line), ...endOf(line), warnings: [] };
  }

  async doStream(options: LanguageModelV4CallOptions) {
    const parts = WebStream.from(partsOf(await this.fitted(options, true)));
    return { stream: parts as ReadableStream<LanguageModelV4StreamPart> };
  }

  private get key(): string {
    return `${this.access.baseUrl} ${this.modelId}`;
  }

  /** Context takes memory, so the size that the prompt is likely to need comes first, then the most that it can. */
  private async fitted(options: LanguageModelV4CallOptions, stream: boolean): Promise<Readable> {
    if (this.access.provider === 'ollama-cloud') return this.post(options, stream);
    const { key } = this;
    const { likely, atMost } = inputSize(options, this.modelId, this.added ?? 0);
    const sizes = [likely, atMost].map((tokens) => {
      const needed = 2 ** Math.ceil(Math.log2(tokens + (options.maxOutputTokens ?? REPLY_TOKENS)));
      return Math.max(needed, loadedContexts.get(key) ?? SMALLEST_CONTEXT);
    });
    for (const size of new Set(sizes)) {
      try {
        const body = await this.post(options, stream, size);
        loadedContexts.set(key, Math.max(size, loadedContexts.get(key) ?? 0));
        return body;
      } catch (error) {
        if (!overflows(error)) throw error;
      }
    }
    throw new MillraceError('PROMPT_TOO_LONG', TOO_LONG);
  }

  private post(options: LanguageModelV4CallOptions, stream: boolean, context?: number): Promise<Readable> {
    const { prompt, tools, responseFormat, maxOutputTokens, temperature, abortSignal } = options;
    // The cloud has no structured output.
    const structured = responseFormat?.type === 'json' && this.access.provider === 'ollama';
    const request = {
      messages: prompt.flatMap(toOllamaMessages),
      tools: tools
        ?.filter((tool) => tool.type === 'function')
        .map(({ name, description, inputSchema }) => ({
          type: 'function',
          function: { name, description, parameters: inputSchema },
        })),
      format: structured ? (responseFormat.schema ?? 'json') : undefined,
      // With a format, Ollama thinks in a pass of its own and counts the thoughts as input, outside the cap.
      think: structured && maxOutputTokens !== undefined ? false : undefined,
      stream,
      // It would drop the start of a prompt that is too long, or of one whose reply outgrows the context.
      truncate: false,
      shift: false,
      options: { num_ctx: context, num_predict: maxOutputTokens, temperature },
    };
    return this.chat(request, abortSignal);
  }

  private async chat(fields: object, signal: AbortSignal | undefined): Promise<Readable> {
    const body = JSON.stringify({ model: this.modelId, ...fields });
    const headers = { 'content-type': 'application/json', ...bearer(this.access) };
    const request = { url: `${this.access.baseUrl}/api/chat`, method: 'POST', headers, body, signal };
    return (await send(this.outbound, this.access, request)).body;
  }
}
