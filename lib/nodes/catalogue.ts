import type { Catalogue, NodeDefinition } from '@/lib/graph/node';
import { agentMemory } from './ai/agent-memory/definition';
import { aiAgent } from './ai/ai-agent/definition';
import { aiClassify } from './ai/ai-classify/definition';
import { aiEval } from './ai/ai-eval/definition';
import { aiExtract } from './ai/ai-extract/definition';
import { aiImage } from './ai/ai-image/definition';
import { aiModel } from './ai/ai-model/definition';
import { aiPrompt } from './ai/ai-prompt/definition';
import { aiSpeak } from './ai/ai-speak/definition';
import { aiTranscribe } from './ai/ai-transcribe/definition';
import { lookAtImage } from './ai/look-at-image/definition';
import { googleSheets } from './connect/google-sheets/definition';
import { http } from './connect/http/definition';
import { keyValue } from './connect/key-value/definition';
import { mcp } from './connect/mcp/definition';
import { sendEmail } from './connect/send-email/definition';
import { slack } from './connect/slack/definition';
import { sql } from './connect/sql/definition';
import { webSearch } from './connect/web-search/definition';
import { browse } from './documents/browse/definition';
import { documentLoader } from './documents/document-loader/definition';
import { readDocument } from './documents/read-document/definition';
import { spreadsheet } from './documents/spreadsheet/definition';
import { textSplitter } from './documents/text-splitter/definition';
import { webScraping } from './documents/web-scraping/definition';
import { aiEmbeddings } from './knowledge/ai-embeddings/definition';
import { aiRerank } from './knowledge/ai-rerank/definition';
import { search } from './knowledge/search/definition';
import { vectorStore } from './knowledge/vector-store/definition';

import { callAgent } from './logic/call-agent/definition';
import { callWorkflow } from './logic/call-workflow/definition';
import { condition } from './logic/condition/definition';
import { forEach } from './logic/for-each/definition';
import { merge } from './logic/merge/definition';
import { placeholder } from './logic/placeholder/definition';
import { router } from './logic/router/definition';
import { switchNode } from './logic/switch/definition';
import { wait } from './logic/wait/definition';
import { message } from './output/message/definition';
import { output } from './output/output/definition';
import { playAudio } from './output/play-audio/definition';
import { respond } from './output/respond/definition';
import { showImage } from './output/show-image/definition';
import { askPerson } from './people/ask-person/definition';
import { aggregate } from './processing/aggregate/definition';
import { code } from './processing/code/definition';
import { deduplicate } from './processing/deduplicate/definition';
import { filter } from './processing/filter/definition';
import { guardrail } from './processing/guardrail/definition';
import { outputParser } from './processing/output-parser/definition';
import { set } from './processing/set/definition';
import { sort } from './processing/sort/definition';
import { validateJsonNode } from './processing/validate-json/definition';
import { form } from './trigger/form/definition';
import { inboundMail } from './trigger/inbound-mail/definition';
import { inject } from './trigger/inject/definition';
import { onFailure } from './trigger/on-failure/definition';
import { schedule } from './trigger/schedule/definition';
import { start } from './trigger/start/definition';
import { webChat } from './trigger/web-chat/definition';
import { webhook } from './trigger/webhook/definition';

const definitions: NodeDefinition[] = [
  start,
  webChat,
  webhook,
  form,
  schedule,
  inboundMail,
  onFailure,
  inject,
  aiModel,
  aiPrompt,
  aiClassify,
  aiExtract,
  aiEval,
  aiTranscribe,
  aiSpeak,
  aiImage,
  lookAtImage,
  aiAgent,
  agentMemory,
  search,
  vectorStore,
  aiRerank,
  aiEmbeddings,
  condition,
  router,
  switchNode,
  merge,
  forEach,
  wait,
  callWorkflow,
  callAgent,
  placeholder,
  set,
  code,
  filter,
  sort,
  aggregate,
  deduplicate,
  outputParser,
  validateJsonNode,
  guardrail,
  documentLoader,
  readDocument,
  spreadsheet,
  webScraping,
  browse,
  textSplitter,
  askPerson,
  http,
  sql,
  sendEmail,
  slack,
  googleSheets,
  webSearch,
  keyValue,
  mcp,
  message,
  showImage,
  playAudio,
  respond,
  output,
];

/** Every node type, in the palette's order. */
export const catalogue: Catalogue = new Map(definitions.map((definition) => [definition.type, definition]));
