// Uses a node's config where there is no run: to test a model, say, or to list a server's tools.
import { MillraceError } from '@/lib/errors';
import type { Environment } from '@/lib/graph/graph';
import { missingResources, type Problem, type Resource } from '@/lib/graph/problems';
import type { Carried, Secrets } from '@/lib/platform/secrets';
import type { Variables } from './variables';
import type { createVault } from './vault';

const NO_DATA = { input: undefined, workflowInput: undefined, loop: undefined, outputOf: () => undefined };

/** One node's compiled config, and what it names in the workspace. */
interface Written<Config> {
  resources: Resource[];
  credentials: string[];
  read(context: typeof NO_DATA & { environment: Environment }): Config;
  /** Throws if the config would send one of these off its hosts. */
  confine(carried: Carried[], config: Config): void;
}

export function failsChecks(problems: Problem[]): MillraceError {
  const message = problems.map((problem) => problem.message).join(' ');
  return new MillraceError('CHECKS_FAILED', message, { details: { problems } });
}

/** Finds the variables and credentials that a config names, and gives the way to use it. Throws if one is missing. */
export async function prepare<Config>(
  { resources, credentials, read, confine }: Written<Config>,
  { variables, vault }: { variables: Variables; vault: ReturnType<typeof createVault> },
) {
  const [{ values }, revealed] = await Promise.all([variables.current(), vault.reveal(credentials)]);
  const missing = missingResources(resources, ({ kind, name }) =>
    (kind === 'credential' ? revealed : values).has(name),
  );
  if (missing.length > 0) throw failsChecks(missing);

  /** A failure of `work` comes back as a failed check, with its secrets masked. */
  return async <Result>(secrets: Secrets, work: (config: Config) => Promise<Result>): Promise<Result> => {
    secrets.learn(credentials, revealed);
    const environment: Environment = {
      runId: '',
      variable: (name) => values.get(name),
      credential: (name) => secrets.get(name),
    };
    try {
      const [config, carried] = secrets.carriedBy(() => read({ ...NO_DATA, environment }));
      confine(carried, config);
      return await work(config);
    } catch (error) {
      if (!(error instanceof MillraceError) || /^(DATABASE_UNAVAILABLE|CAP_\w+)$/.test(error.code)) throw error;
      throw failsChecks([{ code: error.code, message: secrets.maskText(error.message), blocking: true }]);
    }
  };
}
