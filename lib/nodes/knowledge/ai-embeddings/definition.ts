import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { budgetFields } from '../../ai/budget';
import { passages } from '../fields';

const texts = z.preprocess((given) => (typeof given === 'string' ? [given] : given), passages);

export const aiEmbeddings = defineNode({
  type: 'ai-embeddings',
  title: 'AI Embeddings',
  summary: 'Turns texts into vectors.',
  category: 'ai',
  icon: 'binary',
  effect: 'composed',
  slots: { model: 'required' },
  needsSpecialModel: true,
  config: z.object({
    texts: field
      .custom('Texts', 'value', texts, { help: 'One text, or a list. A store embeds by itself, without this node.' })
      .default('{{ $json.chunks ?? $json.text ?? $json.message ?? $json }}' as never),
    ...budgetFields,
  }),
  output: z.object({ embeddings: z.array(z.array(z.number())), dimensions: z.number() }),
  main: 'embeddings',
});
