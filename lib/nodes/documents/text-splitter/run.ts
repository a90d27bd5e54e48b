import { splitText } from '@/lib/documents';
import { parsers } from '@/lib/documents/parser/pool';
import { implement } from '../../runner';
import { isSmall, overlapOf, textSplitter } from './definition';

export const runTextSplitter = implement(textSplitter, async (config, step) => {
  const options = { ...config, overlap: overlapOf(config) };
  return {
    chunks: isSmall(config)
      ? splitText(config.text, options)
      : await parsers.run('split', { name: 'Text', ...options }, step),
  };
});
