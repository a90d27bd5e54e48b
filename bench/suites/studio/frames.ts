import type { Page } from 'playwright-core';
import { quantile } from '@/bench/load';

/**
 * Times the frames that `act` causes. Each input counts as the longer of the frame that it fell in and the next, so
 * that idle frames between inputs cannot improve the result.
 */
export async function timeFrames(page: Page, input: 'pointermove' | 'keydown', act: () => Promise<void>) {
  const record = await page.evaluateHandle((type) => {
    const log = { frames: [] as number[], inputs: [] as number[], isOn: true };
    addEventListener(type, () => log.isOn && log.inputs.push(log.frames.length), { capture: true });
    requestAnimationFrame(function tick(time) {
      log.frames.push(time);
      if (log.isOn) requestAnimationFrame(tick);
    });
    return log;
  }, input);
  await page.waitForFunction(({ frames }) => frames.length > 0, record);
  await act();
  await page.waitForFunction(({ frames, inputs }) => frames.length > (inputs.at(-1) ?? 0) + 2, record);
  const { frames, inputs } = await record.evaluate((log) => Object.assign(log, { isOn: false }));
  const lengthOf = (frame: number) => (frames[frame] ?? Number.NaN) - (frames[frame - 1] ?? Number.NaN);
  const times = inputs.map((frame) => Math.max(lengthOf(frame), lengthOf(frame + 1)));
  return quantile(times, 0.95);
}
