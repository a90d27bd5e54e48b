import { visitPage } from '@/lib/documents/browser';
import { implement } from '../../runner';
import { browse } from './definition';

const NOTED_REQUESTS = 20;

export const runBrowse = implement(browse, async (config, step) => {
  const { picture, notLoaded, ...page } = await visitPage(step.chromium, config, step);
  if (notLoaded.length > 0) step.note({ notLoaded: notLoaded.slice(0, NOTED_REQUESTS) });
  return { ...page, screenshot: picture ? await step.files.save('screenshot.png', 'image/png', picture) : null };
});
