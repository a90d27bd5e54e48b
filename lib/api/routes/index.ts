import { z } from 'zod';
import { openAiRoutes } from '../openai';
import { publicRoute, type Route } from '../route';
import { accountRoutes } from './accounts';
import { approvalRoutes } from './approvals';
import { channelRoutes } from './channels';
import { credentialRoutes } from './credentials';
import { fileRoutes } from './files';
import { keyRoutes } from './keys';
import { knowledgeRoutes } from './knowledge';
import { ingestionRoutes } from './knowledge-ingestion';
import { lookupRoutes } from './lookups';
import { modelRoutes } from './models';
import { programRoutes } from './programs';
import { runRoutes } from './runs';
import { storedValueRoutes } from './stored-values';
import { usageRoutes } from './usage';
import { variableRoutes } from './variables';
import { workflowRoutes } from './workflows';

let document: Record<string, unknown> | undefined;

export const routes: Route[] = [
  ...workflowRoutes,
  ...channelRoutes,
  ...runRoutes,
  ...approvalRoutes,
  ...variableRoutes,
  ...credentialRoutes,
  ...storedValueRoutes,
  ...modelRoutes,
  ...knowledgeRoutes,
  ...ingestionRoutes,
  ...lookupRoutes,
  ...programRoutes,
  ...openAiRoutes,
  ...fileRoutes,
  ...keyRoutes,
  ...usageRoutes,
  ...accountRoutes,
  publicRoute(
    { method: 'get', path: '/openapi.json', summary: 'This document', response: z.record(z.string(), z.unknown()) },
    async () => {
      document ??= (await import('../openapi')).generateDocument(routes);
      return document;
    },
  ),
];
