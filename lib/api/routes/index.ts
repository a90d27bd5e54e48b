import { z } from 'zod';
import { mcpRoutes } from '../mcp';
import { openAiRoutes } from '../openai';
import { publicRoute, type Route } from '../route';
import { accountRoutes } from './accounts';
import { alertRoutes } from './alerts';
import { approvalLinkRoutes } from './approval-links';
import { approvalRoutes } from './approvals';
import { auditRoutes } from './audit';
import { authoringRoutes } from './authoring';
import { billingRoutes } from './billing';
import { channelRoutes } from './channels';
import { chatRoutes } from './chat';
import { consoleRoutes } from './console';
import { conversationRoutes } from './conversations';
import { credentialRoutes } from './credentials';
import { fileRoutes } from './files';
import { galleryRoutes } from './gallery';
import { keyRoutes } from './keys';
import { knowledgeRoutes } from './knowledge';
import { ingestionRoutes } from './knowledge-ingestion';
import { lookupRoutes } from './lookups';
import { memberRoutes } from './members';
import { modelRoutes } from './models';
import { planRoutes } from './plans';
import { programRoutes } from './programs';
import { runRoutes } from './runs';
import { storedValueRoutes } from './stored-values';
import { testSetRoutes } from './test-sets';
import { usageRoutes } from './usage';
import { variableRoutes } from './variables';
import { workflowRoutes } from './workflows';
import { workspaceDataRoutes } from './workspace-data';
import { workspaceRoutes } from './workspaces';

let document: Record<string, unknown> | undefined;

export const routes: Route[] = [
  ...workflowRoutes,
  ...galleryRoutes,
  ...channelRoutes,
  ...chatRoutes,
  ...conversationRoutes,
  ...runRoutes,
  ...testSetRoutes,
  ...approvalRoutes,
  ...approvalLinkRoutes,
  ...variableRoutes,
  ...credentialRoutes,
  ...storedValueRoutes,
  ...modelRoutes,
  ...knowledgeRoutes,
  ...ingestionRoutes,
  ...lookupRoutes,
  ...programRoutes,
  ...openAiRoutes,
  ...mcpRoutes,
  ...authoringRoutes,
  ...fileRoutes,
  ...keyRoutes,
  ...usageRoutes,
  ...billingRoutes,
  ...planRoutes,
  ...accountRoutes,
  ...workspaceRoutes,
  ...memberRoutes,
  ...auditRoutes,
  ...alertRoutes,
  ...workspaceDataRoutes,
  ...consoleRoutes,
  publicRoute(
    { method: 'get', path: '/openapi.json', summary: 'This document', response: z.record(z.string(), z.unknown()) },
    async () => {
      document ??= (await import('../openapi')).generateDocument(routes);
      return document;
    },
  ),
];
