import { expect, it, onTestFinished, vi } from 'vitest';
import { openSpans } from './spans';

it('keeps or drops all of a run together, at the rate that the operator has set', () => {
  vi.stubEnv('OTEL_TRACES_SAMPLER', 'parentbased_traceidratio');
  vi.stubEnv('OTEL_TRACES_SAMPLER_ARG', '0.5');
  onTestFinished(() => void vi.unstubAllEnvs());
  const spans = openSpans();
  const kept = (place: object) =>
    [...Array(20).keys()].filter((run) => spans.start({ runId: `run_${run}`, ...place }, 'span', 1, {}).isRecording());
  const roots = kept({ self: 'run' });
  expect(roots.length).toBeGreaterThan(0);
  expect(roots.length).toBeLessThan(20);
  expect(kept({ self: 'step', parent: 'run' })).toEqual(roots);
});
