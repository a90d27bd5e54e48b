import { z } from 'zod';
import { chatEntry } from '@/lib/graph/callable';
import { timeOf } from '@/lib/platform/ids';
import type { CompiledVersion } from '@/lib/services';
import { route } from '../route';
import { complete } from './complete';
import { speakingOpenAi } from './errors';
import { completion, completionHeaders, completionRequest, modelView } from './schema';

const asModel = ({ id, workflowId, graph: { file } }: CompiledVersion): z.infer<typeof modelView> => ({
  id: workflowId,
  object: 'model',
  created: Math.floor(timeOf(id) / 1000),
  owned_by: 'millrace',
  name: file.name,
  description: file.description,
});

const common = { root: true, needs: 'run' } as const;

export const openAiRoutes = [
  route(
    {
      ...common,
      method: 'post',
      path: '/v1/chat/completions',
      summary: "Chat with a published workflow, in OpenAI's protocol",
      headers: completionHeaders,
      body: completionRequest,
      produces: 'text/event-stream',
      orJson: completion,
    },
    complete,
  ),
  route(
    {
      ...common,
      method: 'get',
      path: '/v1/models',
      summary: 'List the chat workflows as models',
      response: z.object({ object: z.literal('list'), data: z.array(modelView) }),
    },
    async ({ workspace }) => ({
      object: 'list' as const,
      data: (await workspace.offerings.all()).filter(({ graph }) => chatEntry(graph)).map(asModel),
    }),
  ),
  route(
    { ...common, method: 'get', path: '/v1/models/{model}', summary: 'Get a workflow as a model', response: modelView },
    async ({ workspace, params }) => asModel(await workspace.offerings.find(params.model)),
  ),
].map(speakingOpenAi);
