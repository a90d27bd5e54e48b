const MIB = 1024 * 1024;

/** Every stated limit. `docs/limits.md` gives them to users. */
export const LIMITS = {
  requestBytes: 16 * MIB,
  /** A request that anyone may send: sign-in, sign-up and setup. */
  publicRequestBytes: 64 * 1024,
  fileBytes: 100 * MIB,
  /** One value as JSON: a run's input, a step's output, a filled template. */
  valueBytes: 32 * MIB,
  valueDepth: 100,
  /** All that one run stores. */
  runBytes: 256 * MIB,
  workflowBytes: 4 * MIB,
  /** A file to import, which may be indented or in UTF-16. */
  importBytes: 16 * MIB,
  /** One draft from a prompt: its first model call and its repairs. */
  draftingCalls: 4,
  draftingTokens: 400_000,
  variableBytes: MIB,
  credentialBytes: 64 * 1024,
  nodes: 1000,
  edges: 5000,
  /** On one canvas. */
  notes: 200,
  noteCharacters: 10_000,
  loopItems: 100_000,
  loopConcurrency: 100,
  loopDepth: 10,
  retryPasses: 100,
  errorEdges: 4,
  tools: 128,
  agentRounds: 200,
  memoryTurns: 1000,
  subWorkflowDepth: 16,
  stepsPerRun: 1_000_000,
  /** Steps of one run that are under way or waiting at the same moment. */
  openStepsPerRun: 50_000,
  activeRunsPerWorkspace: 2000,
  queuedRunsPerWorkspace: 100_000,
  /** How long `?wait=` may hold an answer. */
  waitSeconds: 300,
  /** A Wait node's pause, or a question's time limit. */
  pauseSeconds: 5 * 366 * 86_400,
  /** An answer from outside, before and after decompression. */
  responseBytes: 32 * MIB,
  redirects: 10,
  /** One outbound request or model call, from start to last byte. */
  outboundSeconds: 3600,
  fallbackModels: 10,
  /** Sessions and processes that are open at once. A call past either limit waits for one to come free. */
  mcpSessionsPerWorkspace: 16,
  mcpProcesses: 64,
  /** One MCP server's list of tools. */
  mcpToolPages: 100,
  mcpToolListBytes: 4 * MIB,
  /** In one MCP tool's answer. */
  mcpFiles: 100,
  /** A picture shown to a model. */
  imageBytes: 20 * MIB,
  /** A recording to transcribe. */
  audioBytes: 25 * MIB,
  /** Reading one document, OCR included, in a process of its own. */
  documentSeconds: 600,
  documentMemoryBytes: 1024 * MIB,
  /** A Word or Excel file once it is unpacked. */
  unpackedBytes: 256 * MIB,
  /** Rows times columns, of those that hold anything. */
  sheetCells: 5_000_000,
  /** Documents being read, and pages open in a browser, at once. Others wait their turn. */
  parsers: 4,
  parsersPerWorkspace: 2,
  browsers: 4,
  browsersPerWorkspace: 2,
  /** One page in a browser, and all that it loads. */
  browseSeconds: 120,
  browseRequests: 1000,
  browseBytes: 128 * MIB,
  /** Model calls that summarise one page. */
  summaryParts: 200,
  speechCharacters: 50_000,
  replyCacheSeconds: 30 * 86_400,
  storesPerWorkspace: 1000,
  storesPerSearch: 20,
  chunksPerStore: 5_000_000,
  chunksPerInsert: 100_000,
  chunkCharacters: 100_000,
  /** One chunk's metadata, as JSON. */
  metadataBytes: 8 * 1024,
  queryCharacters: 10_000,
  matches: 200,
  /** The texts of one AI Embeddings or AI Rerank step. */
  textsPerStep: 1000,
  /** One expression, without its braces. */
  expressionCharacters: 10_000,
  expressionDepth: 100,
  expressionsPerText: 1000,
  /** For one evaluation of one text. A unit is about one operator, one list item or four characters. */
  expressionWork: 30_000_000,
  /** A regular expression written by a tenant. */
  patternCharacters: 2000,
  /** One call of a tenant's function. */
  codeSeconds: 60,
  codeMemoryBytes: 128 * MIB,
  consoleCharacters: 16_000,
  guardedCharacters: 4_000_000,
} as const;

export function formatBytes(bytes: number): string {
  return bytes >= MIB ? `${bytes / MIB} MiB` : `${bytes / 1024} KiB`;
}
