import { contextOf } from '@/lib/ai/context';
import { download } from '@/lib/documents';
import { noText } from '@/lib/documents/errors';
import { parsers } from '@/lib/documents/parser/pool';
import { aiModel } from '../../ai/ai-model/definition';
import { implement } from '../../runner';
import { webScraping } from './definition';
import { fits, summarise } from './summarise';

export const runWebScraping = implement(webScraping, async (config, step) => {
  const { captureAs, querySelector, wholePage } = config;

  async function scrape() {
    const source = await download(config, step);
    const { texts, ...page } = await parsers.run(
      'capturePage',
      { ...source, captureAs, querySelector, wholePage },
      step,
    );
    const text = texts.filter(Boolean).join('\n\n');
    if (text === '') throw noText(source.name, 'A page that scripts draw needs the Browse node.');
    return { text, ...page, url: source.url, matches: captureAs === 'querySelector' ? texts : [], summarised: false };
  }

  const model = config.enableSummarization && step.carrier(aiModel);
  if (!model) return scrape();
  // The page may change, and the summaries in the journal must stay those of its parts.
  const page = await step.once('page', scrape);
  const contextTokens = config.contextTokens ?? (await contextOf(model, step.offers));
  if (fits(page.text, contextTokens)) return page;
  return { ...page, text: await summarise(page.text, contextTokens, config, step), summarised: true };
});
