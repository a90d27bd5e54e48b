import { typedSecrets } from '@/lib/graph/secrets';
import { replaceWithin } from '@/lib/graph/secrets/text';
import { catalogue } from '@/lib/nodes/catalogue';
import { MASK, Secrets } from '@/lib/platform/secrets';
import type { WorkspaceServices } from '..';
import type { StepView } from './schema';

/** For those who see a workflow without the secrets that were typed into it, which its steps would show them. */
export async function withoutTypedSecrets(
  { runs, versions }: WorkspaceServices,
  runId: string,
  steps: StepView[],
): Promise<StepView[]> {
  const { file } = await versions.view((await runs.get(runId)).versionId);
  const secrets = new Secrets();
  secrets.hide(...typedSecrets(file, catalogue));
  return steps.map(({ input, output, details, ...step }) => {
    // The step may be one of a called workflow, whose file this is not.
    const url = typeof details.url === 'string' && { url: replaceWithin(details.url, 'request', () => MASK) };
    return {
      ...step,
      input: secrets.mask(input),
      output: secrets.mask(output),
      details: secrets.mask({ ...details, ...url }),
    };
  });
}
