import { chainOf, type Endpoint, type ModelConfig } from './endpoint';
import { allFailed, ModelFailure } from './failure';
import type { Caller, Emit } from './types';

/** One model's turn. With `emit`, what it produces is to be shown as it comes. */
type Attempt<Result> = (endpoint: Endpoint, emit: Emit | undefined) => Promise<Result | ModelFailure>;

/** The result of the first model of the chain that answers. */
export async function firstAnswer<Result>(config: ModelConfig, caller: Caller, attempt: Attempt<Result>) {
  const failures: ModelFailure[] = [];
  let shown = false;
  const emit: Emit = (channel, text) => {
    shown ||= channel !== 'reasoning';
    caller.stream(channel, text);
  };
  for (const endpoint of chainOf(config)) {
    // What was shown cannot be taken back, so a second answer is not streamed after part of a first.
    const outcome = await attempt(endpoint, caller.listening && !shown ? emit : undefined);
    if (!(outcome instanceof ModelFailure)) return outcome;
    if (!outcome.fallsBack) throw outcome;
    failures.push(outcome);
    caller.note({ failedModels: failures.map(({ message }) => message) });
  }
  throw allFailed(failures);
}
