import { z } from 'zod';
import type { JsonObject } from '@/lib/json';
import type { Right } from '@/lib/rights';
import { validate } from '../body';
import { type Caller, demand } from '../caller';
import type { Asked, Dependencies } from '../route';
import { routes } from '../routes';

/** MCP clients give up after a minute. */
export const WAIT_SECONDS = 50;

/** Calls a route of the REST API, such as `GET /runs/{id}`, as the tool's caller: with its checks, right and audit. */
export type Rest = <Answer>(route: string, asked?: Asked) => Promise<Answer>;

interface Spec<Input extends z.ZodObject> {
  name: string;
  description: string;
  /** Decides who is offered the tool. The routes that it calls demand their own. */
  needs: Right;
  /** `draft` changes only a draft, and may be repeated. `outside` can be felt beyond Millrace. */
  changes?: 'draft' | 'workspace' | 'outside';
  input: Input;
}

export interface Tool extends Omit<Spec<z.ZodObject>, 'input'> {
  inputSchema: JsonObject;
  call(args: unknown, caller: Caller, dependencies: Dependencies): Promise<unknown>;
}

function restFor(caller: Caller, dependencies: Dependencies): Rest {
  return <Answer>(name: string, asked: Asked = {}) => {
    const route = routes.find(({ spec }) => `${spec.method.toUpperCase()} ${spec.path}` === name);
    if (!route?.call) throw new TypeError(`There is no route ${name}.`);
    return route.call(asked, caller, dependencies) as Promise<Answer>;
  };
}

export function tool<Input extends z.ZodObject>(
  { input, ...spec }: Spec<Input>,
  work: (args: z.output<Input>, rest: Rest) => unknown,
): Tool {
  const { $schema: _, ...inputSchema } = z.toJSONSchema(input, { io: 'input' });
  return {
    ...spec,
    inputSchema,
    async call(args, caller, dependencies) {
      demand(caller, spec.needs);
      return work(validate(input, args), restFor(caller, dependencies));
    },
  };
}

export const workflowId = z.string().describe('The id of the workflow.');
