/** Stands for vitest in the benchmark's bundle, where the tests' fakes run in no test and are stopped by hand. */
export function onTestFinished(): void {}
