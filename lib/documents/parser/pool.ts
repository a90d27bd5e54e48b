import { MillraceError } from '@/lib/errors';
import { parseStepwise } from '@/lib/json-stepwise';
import { LIMITS } from '@/lib/limits';
import { Slots } from '@/lib/platform/slots';
import { turns } from '@/lib/platform/turns';
import type { Reader } from '../types';
import type { jobs } from './jobs';
import { type Bounds, ParserProcess } from './parser-process';
import type { Jobs } from './protocol';

const IDLE_MS = 30_000;

type Input<Job extends Jobs[string]> = Parameters<Job>[0] & { name: string };

/** Processes start on demand, and end when they have had nothing to do for a while. */
export class ParserPool<Offered extends Jobs = typeof jobs> {
  readonly #slots = new Slots(LIMITS.parsers, LIMITS.parsersPerWorkspace);
  readonly #idle = new Map<ParserProcess, NodeJS.Timeout>();

  /** `program` is one that calls `serve` with the jobs. */
  constructor(
    private readonly bounds: Bounds,
    private readonly program = new URL('./document-parser.js', import.meta.url),
  ) {}

  /** An input that takes much memory to make is given as a function, which is called when its turn has come. */
  run<Job extends keyof Offered & string>(
    job: Job,
    given: Input<Offered[Job]> | (() => Promise<Input<Offered[Job]>>),
    reader: Reader,
  ): Promise<Awaited<ReturnType<Offered[Job]>>> {
    return this.#slots.run(reader, async (): Promise<Awaited<ReturnType<Offered[Job]>>> => {
      const input = given instanceof Function ? await given() : given;
      const { name }: { name: string } = input;
      reader.signal.throwIfAborted();
      const parser = this.#take();
      const outcome = await parser.run({ job, name, input }, reader.signal);
      if (!parser.ended) this.#rest(parser);
      if ('failure' in outcome)
        throw new MillraceError(outcome.failure.code, outcome.failure.message, { details: outcome.details });
      const result = 'bytes' in outcome ? outcome.bytes : await turns.finish(reader, parseStepwise(outcome.json));
      return result as Awaited<ReturnType<Offered[Job]>>;
    });
  }

  /** The one that was used last, so that the others can time out. */
  #take(): ParserProcess {
    const parser =
      [...this.#idle.keys()].findLast(({ ended }) => !ended) ?? new ParserProcess(this.program, this.bounds);
    clearTimeout(this.#idle.get(parser));
    this.#idle.delete(parser);
    return parser;
  }

  #rest(parser: ParserProcess): void {
    const retire = () => {
      this.#idle.delete(parser);
      parser.end();
    };
    this.#idle.set(parser, setTimeout(retire, IDLE_MS).unref());
  }
}

export const parsers = new ParserPool({ seconds: LIMITS.documentSeconds, memoryBytes: LIMITS.documentMemoryBytes });
