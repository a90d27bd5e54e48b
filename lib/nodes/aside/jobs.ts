import { validateJson } from '@/lib/schema';
import { brokenAssertions } from '../ai/ai-eval/assertions';
import { patternVerdicts } from '../processing/filter/comparisons';
import { screen } from '../processing/guardrail/screen';
import { readJson } from '../processing/output-parser/read';

/** Work that cannot be put down half way, since a pattern or a library does it. Each takes and gives JSON. */
export const jobs = {
  screen,
  patternVerdicts,
  readJson,
  brokenAssertions: (assertions: Parameters<typeof brokenAssertions>[0]) => [...brokenAssertions(assertions)],
  validateJson: ({ schema, value }: { schema: unknown; value: unknown }) => validateJson(schema, value),
};

export type Job = keyof typeof jobs;
