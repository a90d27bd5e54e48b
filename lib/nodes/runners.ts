import { runAiAgent } from './ai/ai-agent/run';
import { runAiClassify } from './ai/ai-classify/run';
import { runAiEval } from './ai/ai-eval/run';
import { runAiExtract } from './ai/ai-extract/run';
import { runAiImage } from './ai/ai-image/run';
import { runAiPrompt } from './ai/ai-prompt/run';
import { runAiSpeak } from './ai/ai-speak/run';
import { runAiTranscribe } from './ai/ai-transcribe/run';
import { runLookAtImage } from './ai/look-at-image/run';
import { runGoogleSheets } from './connect/google-sheets/run';
import { runHttp } from './connect/http/run';
import { runKeyValue } from './connect/key-value/run';
import { runMcp } from './connect/mcp/run';
import { runSendEmail } from './connect/send-email/run';
import { runSlack } from './connect/slack/run';
import { runSql } from './connect/sql/run';
import { runWebSearch } from './connect/web-search/run';
import { copilotRunners } from './copilot/run';
import { runBrowse } from './documents/browse/run';
import { runDocumentLoader } from './documents/document-loader/run';
import { runReadDocument } from './documents/read-document/run';
import { runSpreadsheet } from './documents/spreadsheet/run';
import { runTextSplitter } from './documents/text-splitter/run';
import { runWebScraping } from './documents/web-scraping/run';
import { runIngestPage } from './ingestion/page';
import { runIngest } from './ingestion/run';
import { runAiEmbeddings } from './knowledge/ai-embeddings/run';
import { runAiRerank } from './knowledge/ai-rerank/run';
import { runSearch } from './knowledge/search/run';
import { runVectorStore } from './knowledge/vector-store/run';

import { runCallAgent } from './logic/call-agent/run';
import { runCallWorkflow } from './logic/call-workflow/run';
import { runCondition } from './logic/condition/run';
import { runForEach } from './logic/for-each/run';
import { runMerge } from './logic/merge/run';
import { runRouter } from './logic/router/run';
import { runSwitch } from './logic/switch/run';
import { runWait } from './logic/wait/run';
import { runMessage } from './output/message/run';
import { runOutput } from './output/output/run';
import { runPlayAudio } from './output/play-audio/run';
import { runRespond } from './output/respond/run';
import { runShowImage } from './output/show-image/run';
import { runAskPerson } from './people/ask-person/run';
import { runAggregate } from './processing/aggregate/run';
import { runCode } from './processing/code/run';
import { runDeduplicate } from './processing/deduplicate/run';
import { runFilter } from './processing/filter/run';
import { runGuardrail } from './processing/guardrail/run';
import { runOutputParser } from './processing/output-parser/run';
import { runSet } from './processing/set/run';
import { runSort } from './processing/sort/run';
import { runValidateJson } from './processing/validate-json/run';
import type { Runner } from './runner';
import { triggerRunners } from './trigger/runners';
import { runStart } from './trigger/start/run';
import { runWebChat } from './trigger/web-chat/run';

const all: Runner[] = [
  runStart,
  runWebChat,
  ...triggerRunners,
  runAiPrompt,
  runAiClassify,
  runAiExtract,
  runAiEval,
  runAiTranscribe,
  runAiSpeak,
  runAiImage,
  runLookAtImage,
  runAiAgent,
  runAiEmbeddings,
  runAiRerank,
  runSearch,
  runVectorStore,
  runIngest,
  runIngestPage,
  ...copilotRunners,
  runCondition,
  runRouter,
  runSwitch,
  runMerge,
  runForEach,
  runWait,
  runCallWorkflow,
  runCallAgent,
  runSet,
  runCode,
  runFilter,
  runSort,
  runAggregate,
  runDeduplicate,
  runOutputParser,
  runValidateJson,
  runGuardrail,
  runDocumentLoader,
  runReadDocument,
  runSpreadsheet,
  runWebScraping,
  runBrowse,
  runTextSplitter,
  runAskPerson,
  runHttp,
  runSql,
  runSendEmail,
  runSlack,
  runGoogleSheets,
  runWebSearch,
  runKeyValue,
  runMcp,
  runMessage,
  runShowImage,
  runPlayAudio,
  runRespond,
  runOutput,
];

export const runners = new Map(all.map(({ definition, run }) => [definition, run]));
export const surroundings = new Map(all.flatMap(({ definition, around }) => (around ? [[definition, around]] : [])));
