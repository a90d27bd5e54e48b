export type Queue = <T>(job: () => T | Promise<T>) => Promise<T>;

/** Runs jobs one at a time, in order. With nothing ahead of it, a job starts before the call returns. */
export function createQueue(): Queue {
  let last: Promise<unknown> | undefined;

  return async (job) => {
    const result = last ? last.then(job) : job();
    if (result instanceof Promise) {
      const leave = () => {
        if (last === settled) last = undefined;
      };
      const settled: Promise<void> = result.then(leave, leave);
      last = settled;
    }
    return result;
  };
}
