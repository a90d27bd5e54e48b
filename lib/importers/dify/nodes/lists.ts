import { LIMITS } from '@/lib/limits';
import { Untranslatable } from '../../translation';
import { amount, flag, group, listOf, selector, text } from '../document';
import type { Translator } from '../step';
import { braced, isList, itemType, orElse, textOf, typed } from '../values';

/** The builder adds its nodes, and ends each pass with `{output}`. A pass that failed gives `{error}`. */
export const iteration: Translator = (step) => {
  const settings = step.settings({
    iterator_selector: selector,
    output_type: text,
    is_parallel: flag,
    parallel_nums: amount,
    error_handle_mode: text,
    flatten_output: flag,
  });
  const list = step.read(settings.iterator_selector);
  step.scope.enter(step.vertex, itemType(list));
  const goesOn = ['continue-on-error', 'remove-abnormal-output'].includes(settings.error_handle_mode);
  const kept = settings.error_handle_mode === 'remove-abnormal-output' ? '.filter(pass => !pass.error)' : '';
  const outputs = `${step.id}.items${kept}.map(pass => pass.output ?? null)`;
  const flattened = `[${outputs}].map(all => all.some(one => one !== null) && all.every(one => one === null || Array.isArray(one)) ? all.filter(Boolean).flat() : all)[0]`;
  const [owner] = step.settings({ output_selector: selector }).output_selector;
  const isText = step.vertex.inside.some(
    ({ id, data }) => id === owner && /^(?:template-transform|llm)$/.test(data.type) && !data.structured_output,
  );
  return {
    type: 'for-each',
    config: {
      items: braced(orElse(list, '[]')),
      ...(settings.is_parallel && { concurrency: Math.min(settings.parallel_nums ?? 10, LIMITS.loopConcurrency) }),
      ...(goesOn && { onItemError: 'continue' }),
    },
    outputs: {
      output: typed(
        isList({ type: settings.output_type }) && !goesOn ? settings.output_type : 'array',
        isText || settings.flatten_output === false ? outputs : flattened,
      ),
    },
  };
};

export const documentExtractor: Translator = (step) => {
  const files = step.read(step.settings({ variable_selector: selector }).variable_selector);
  const reading = (file: string) => ({ type: 'read-document', config: { file: braced(file) } });
  if (files.type === 'file' && !files.mayLack)
    return { ...reading(files.source), outputs: { text: typed('string', `${step.id}.text`) } };
  const texts = `${step.id}.items.map(document => document.text)`;
  return {
    type: 'for-each',
    config: { items: braced(isList(files) ? orElse(files, '[]') : `[${files.source}].flat().filter(Boolean)`) },
    inner: reading('loop.item'),
    outputs: { text: isList(files) ? typed('array[string]', texts) : typed('string', `${texts}.join("\\n")`) },
  };
};

export const knowledge: Translator = (step) => {
  const settings = step.settings({
    dataset_ids: listOf(text),
    query_variable_selector: selector,
    retrieval_mode: text,
    metadata_filtering_mode: text,
    multiple_retrieval_config: group({ top_k: amount, score_threshold: amount, reranking_enable: flag }),
  });
  if (['manual', 'automatic'].includes(settings.metadata_filtering_mode))
    throw new Untranslatable("It filters by the metadata of Dify's documents. Use a Search node with a filter.");
  const { top_k, score_threshold, reranking_enable } = settings.multiple_retrieval_config;
  const isSingle = settings.retrieval_mode === 'single';
  const { remarks } = step;
  remarks.push(
    `The file holds no documents. Put those of Dify's knowledge ${settings.dataset_ids.join(', ')} in a store, and choose it in "Stores".`,
  );
  if (isSingle && settings.dataset_ids.length > 1)
    remarks.push('It searches all its stores, where Dify had a model pick one.');
  if (!isSingle && reranking_enable) remarks.push('Its matches are not reranked. For that, add an AI Rerank node.');
  if (!isSingle && score_threshold)
    remarks.push(
      `Scores are on another scale here, so its threshold of ${score_threshold} is left out. Set "Lowest score".`,
    );
  const passage =
    '{ content: match.text, title: match.source, metadata: { score: match.score, document_name: match.source } }';
  return {
    type: 'search',
    config: {
      query: braced(textOf(step.read(settings.query_variable_selector))),
      ...(!isSingle && top_k && { topK: top_k }),
    },
    outputs: { result: typed('array[object]', `${step.id}.matches.map(match => (${passage}))`) },
  };
};
