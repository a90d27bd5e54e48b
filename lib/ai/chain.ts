import { chainOf, type Endpoint, isOwn, type ModelConfig } from './endpoint';
import { allFailed, ModelFailure } from './failure';
import { callOffered, type Use } from './offered';
import type { Caller, Emit } from './types';

/** One model's turn, which must use the `caller` that it is given. With `emit`, what it produces is to be shown as it comes. */
type Attempt<Result> = (endpoint: Endpoint, caller: Caller, emit: Emit | undefined) => Promise<Result | ModelFailure>;

/** The result of the first model of the chain that answers. */
export async function firstAnswer<Result>(config: ModelConfig, use: Use, caller: Caller, attempt: Attempt<Result>) {
  const failures: ModelFailure[] = [];
  let shown = false;
  const emit: Emit = (channel, text) => {
    shown ||= channel !== 'reasoning';
    caller.stream(channel, text);
  };
  for (const choice of chainOf(config)) {
    // What was shown cannot be taken back, so a second answer is not streamed after part of a first.
    const call = (endpoint: Endpoint, as: Caller) =>
      attempt(endpoint, as, caller.listening && !shown ? emit : undefined);
    const outcome = await (isOwn(choice) ? call(choice, caller) : callOffered(choice, use, caller, call));
    if (!(outcome instanceof ModelFailure)) return outcome;
    if (!outcome.fallsBack) throw outcome;
    failures.push(outcome);
    caller.note({ failedModels: failures.map(({ message }) => message) });
  }
  throw allFailed(failures);
}
