// @ts-check
// Plain JavaScript, so that Node can start it from the source tree as well as from the bundle.
import { setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { newQuickJSWASMModuleFromVariant, newVariant, Scope } from 'quickjs-emscripten-core';

/** @import { Job, Outcome, Reply, Setup } from './protocol' */

/** @type {Setup} */
const { memoryBytes, outputCharacters, consoleCharacters, sliceMs, priority } = workerData;
if (priority !== undefined) setPriority(priority);
const PAGE_BYTES = 65_536;
const INITIAL_BYTES = 256 * PAGE_BYTES;
const STACK_BYTES = 256 * 1024;
const MESSAGE_CHARACTERS = 2000;

/** Runs inside the sandbox, and lets only text out. It is parsed for each job, so it is kept short. */
const HARNESS = `(async (body, input, print) => {
  const { parse, stringify } = JSON;
  const show = (value) => {
    try { return typeof value === 'object' && !(value instanceof Error) ? stringify(value) : String(value); }
    catch { return String(value); }
  };
  const log = (...values) => print(values.map(show).join(' ').slice(0, ${consoleCharacters}));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  globalThis.args = globalThis.$json = parse(input);
  try { return stringify(await body()) ?? 'null'; }
  catch (error) { throw { message: show(error).slice(0, ${MESSAGE_CHARACTERS}), stack: String(error?.stack).slice(0, 999) }; }
})`;

// QuickJS's own memory limit misses many allocations. This one cannot.
const wasmMemory = new WebAssembly.Memory({ initial: INITIAL_BYTES / PAGE_BYTES, maximum: memoryBytes / PAGE_BYTES });
const { default: variant } = await import('@jitl/quickjs-wasmfile-release-sync');
// What the engine prints when it stops is already told in the job's outcome.
const emscriptenModule = { wasmMemory, printErr() {} };
const engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { emscriptenModule }));
let damaged = false;

/** @param {Reply} reply */
const send = (reply) => parentPort?.postMessage(reply);

/** @returns {Outcome} */
function failure(/** @type {{ name?: string, message?: string, stack?: string } | null} */ error) {
  const message = [error?.name, error?.message].filter(Boolean).join(': ');
  // With no room left for an error object, QuickJS throws null.
  const exhausted = wasmMemory.buffer.byteLength > memoryBytes * 0.9 && (message === '' || message === 'null');
  if (exhausted || message === 'InternalError: out of memory') return { kind: 'out-of-memory' };
  const line = /\bcode\.js:(\d+)/.exec(String(error?.stack))?.[1];
  return { kind: 'threw', message: message.slice(0, MESSAGE_CHARACTERS), line: line ? Number(line) : undefined };
}

/** @returns {Outcome} */
function evaluate(/** @type {Job} */ { code, input }, /** @type {Scope} */ scope) {
  const runtime = scope.manage(engine.newRuntime({ maxStackSizeBytes: STACK_BYTES }));
  const context = scope.manage(runtime.newContext());
  let room = consoleCharacters;
  const print = context.newFunction('print', (text) => {
    if (room <= 0) return;
    const line = context.getString(text).slice(0, room);
    room -= line.length + 16;
    send({ type: 'console', line });
    if (room <= 0) send({ type: 'console', line: '… (the rest is left out)' });
  });
  scope.manage(print);

  const body = scope.manage(context.evalCode(`(async function () {${code}\n})`, 'code.js', { type: 'global' }));
  if (body.error) return failure(context.dump(body.error));
  const harness = scope.manage(context.evalCode(HARNESS, 'harness', { type: 'global' }).unwrap());
  const given = scope.manage(context.newString(input));
  const promise = scope.manage(context.callFunction(harness, context.undefined, body.value, given, print).unwrap());
  const jobs = scope.manage(runtime.executePendingJobs());
  if (jobs.error) return failure(context.dump(jobs.error));

  const state = context.getPromiseState(promise);
  if (state.type === 'pending') return { kind: 'never-settled' };
  if (state.type === 'rejected') return failure(context.dump(scope.manage(state.error)));
  const json = context.getString(scope.manage(state.value));
  // JSON is never empty, so there was no room to copy it out.
  if (json === '') return { kind: 'out-of-memory' };
  return json.length > outputCharacters ? { kind: 'too-large' } : { kind: 'returned', json };
}

/** @returns {Outcome} */
function perform(/** @type {Job} */ job) {
  /** @type {Outcome | undefined} */
  let outcome;
  try {
    return Scope.withScope((scope) => {
      outcome = evaluate(job, scope);
      return outcome;
    });
  } catch (error) {
    // The engine itself stopped halfway, perhaps only while tidying up, and its memory cannot be trusted again.
    damaged = true;
    return (
      outcome ?? (error instanceof RangeError ? failure({ message: 'Stack overflow' }) : { kind: 'out-of-memory' })
    );
  }
}

parentPort?.on('message', (/** @type {Job[]} */ batch) => {
  const end = performance.now() + sliceMs;
  for (const job of batch) {
    const outcome = perform(job);
    // WebAssembly memory never shrinks, so a thread that has used much of it is replaced.
    const spent = damaged || wasmMemory.buffer.byteLength > memoryBytes / 2;
    const next = spent ? 'retire' : job === batch.at(-1) || performance.now() > end ? 'rest' : 'job';
    send({ type: 'outcome', outcome, next });
    if (next !== 'job') return;
  }
});
send({ type: 'ready' });
