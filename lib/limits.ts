const MIB = 1024 * 1024;

/** Every stated limit. `npm run docs` writes `docs/limits.md` from the headings and comments here. */
export const LIMITS = {
  // Requests and stored things
  /** A request's body. */
  requestBytes: 16 * MIB,
  /** The body of a request that anyone may send: sign-in, sign-up and setup. */
  publicRequestBytes: 64 * 1024,
  /** The bodies of a workspace's unanswered requests, beside the largest. It falls to a sixteenth while all workspaces have twice that. */
  heldRequestBytes: 128 * MIB,
  /** How long `?wait=` may hold an answer. */
  waitSeconds: 300,
  /** An uploaded file. */
  fileBytes: 100 * MIB,
  /** A variable. */
  variableBytes: MIB,
  /** A workspace's variables. */
  variablesPerWorkspace: 1000,
  /** Their values together. */
  variablesBytes: 16 * MIB,
  /** All their revisions together. Past it, the oldest that no unfinished run can read are dropped. */
  variableHistoryBytes: 128 * MIB,
  /** A workspace's credentials. */
  credentialsPerWorkspace: 1000,
  /** A credential. */
  credentialBytes: 64 * 1024,
  /** Private hosts, MCP commands or offered models that the operator grants to one workspace. */
  grants: 100,
  /** A workspace's visits to Stripe's Checkout and portal, and checks against Stripe, in a minute. */
  stripeVisitsPerMinute: 20,

  // Teams
  /** Workspaces that one person owns. */
  workspacesPerOwner: 500,
  /** Invitations that a workspace makes in a day. */
  invitationsPerDay: 200,
  /** Days for which an invitation lasts. */
  invitationDays: 7,

  // Workflows
  /** A workflow file. */
  workflowBytes: 4 * MIB,
  /** A file to import, which may be indented or in UTF-16. */
  importBytes: 16 * MIB,
  /** The time to translate it. */
  importSeconds: 30,
  /** A YAML file to import. */
  yamlBytes: 4 * MIB,
  /** Lines in a YAML file. */
  yamlLines: 100_000,
  /** Keys, values, indents and other marks in a YAML file. */
  yamlMarks: 800_000,
  /** Anchors and aliases in a YAML file. */
  yamlAliases: 2000,
  /** Nodes in a workflow. */
  nodes: 1000,
  /** Edges in a workflow. */
  edges: 5000,
  /** Triggers in a workflow. */
  triggers: 20,
  /** Edges from one error port. */
  errorEdges: 4,
  /** Loops inside each other. */
  loopDepth: 10,
  /** Passes of a retry cycle. */
  retryPasses: 100,
  /** Work to check a workflow. A term of an expression takes 8 units, and `state.name` one for each node before it. */
  checkingWork: 1_500_000,
  /** Notes on a canvas. */
  notes: 200,
  /** A note. */
  noteCharacters: 10_000,
  /** Model calls for one draft from a prompt, its repairs included. */
  draftingCalls: 4,
  /** Tokens for one such draft. */
  draftingTokens: 400_000,
  /** Model calls for one message to Copilot. */
  copilotCalls: 20,
  /** Tokens for one such message. */
  copilotTokens: 600_000,

  // Runs
  /** One value as JSON: a run's input, a step's output, a filled template. */
  valueBytes: 32 * MIB,
  /** Levels of nesting in a value. */
  valueDepth: 100,
  /** Lists and objects in a request's body or an HTTP Request step's answer. */
  jsonContainers: 2_000_000,
  /** All that one run stores. */
  runBytes: 256 * MIB,
  /** Steps in a run. */
  stepsPerRun: 1_000_000,
  /** Steps of one run that are under way or waiting at the same moment. */
  openStepsPerRun: 50_000,
  /** Items of a For each. */
  loopItems: 100_000,
  /** Items of a For each at once. */
  loopConcurrency: 100,
  /** Workflows that call each other. */
  subWorkflowDepth: 16,
  /** A Wait node's pause, or a question's time limit. */
  pauseSeconds: 5 * 366 * 86_400,
  /** A workspace's runs under way in one process. Further ones are queued. */
  activeRunsPerWorkspace: 2000,
  /** What those runs have stored, beside the largest. It falls to a sixteenth while all workspaces have twice that. */
  activeRunBytes: 128 * MIB,
  /** A run or a request's body that is too small to count towards such a sum. */
  uncountedBytes: 64 * 1024,
  /** A workspace's queued runs. */
  queuedRunsPerWorkspace: 100_000,

  // Tests
  /** A workflow's test cases. */
  testCases: 5000,
  /** A case, with its mocks. */
  testCaseBytes: 256 * 1024,
  /** Real runs in one replay. */
  replayedRuns: 500,
  /** Runs of one trial that are under way at once. */
  trialRunsAtOnce: 8,
  /** A workspace's trials that are under way at once. */
  trialsAtOnce: 10,
  /** A workflow's trials that are kept. Older ones are dropped. */
  trialsKept: 30,

  // Channels
  /** One delivery to a channel, without its files. */
  deliveryBytes: 4 * MIB,
  /** A form or a webhook's body that holds files. */
  deliveryWithFilesBytes: 25 * MIB,
  /** Files in one delivery or mail. */
  deliveryFiles: 100,
  /** Fields in a form that is sent. */
  deliveryFields: 1000,
  /** An inbound mail, as its server stores it. */
  mailBytes: 40 * MIB,
  /** The time to turn its HTML into text. */
  mailTextSeconds: 20,
  /** Times a minute that one address may send a hosted form. */
  formsPerVisitor: 20,
  /** Times a day that a hosted form may be sent with files, by all its visitors. */
  formsWithFilesPerDay: 2000,
  /** The files that a form, a chat or a webhook with no proof of its sender takes in a day. */
  visitorDailyFileBytes: 1024 * MIB,
  /** How long a webhook or a form waits for a Respond node. The run goes on either way. */
  respondSeconds: 30,
  /** A header that it sets. */
  respondHeaderCharacters: 4000,
  /** Missed ticks that a schedule makes up for. */
  missedTicks: 100,
  /** Deliveries that a channel takes in a minute in one process, until its own setting says otherwise. */
  deliveriesPerMinute: 3000,
  /** Entries of each outcome that a channel's log keeps. */
  deliveriesLogged: 50,
  /** A message in a web chat. */
  chatMessageCharacters: 8000,
  /** Messages in one conversation. */
  chatMessages: 500,
  /** A file or recording that a visitor sends. */
  chatFileBytes: 10 * MIB,
  /** Such files to one chat in a day. */
  chatFilesPerDay: 2000,
  /** Tabs that follow one conversation, in one process. */
  chatTabs: 10,

  // Expressions and code
  /** One expression, without its braces. */
  expressionCharacters: 10_000,
  /** Levels of nesting in an expression. */
  expressionDepth: 100,
  /** Expressions in one text. */
  expressionsPerText: 1000,
  /** Work to fill in one text. A unit is about one operator, one list item or four characters. */
  expressionWork: 30_000_000,
  /** A regular expression. */
  patternCharacters: 2000,
  /** The time of one call of a Code node or a function tool. */
  codeSeconds: 60,
  /** The memory of one such call. */
  codeMemoryBytes: 128 * MIB,
  /** What is kept of its log. */
  consoleCharacters: 16_000,
  /** A text given to a Guardrail. */
  guardedCharacters: 4_000_000,
  /** JSON with mistakes that an Output Parser mends without a model. */
  repairedCharacters: 250_000,

  // Outbound requests
  /** An answer from outside, before and after decompression. */
  responseBytes: 32 * MIB,
  /** Redirects of one request. */
  redirects: 10,
  /** One request or model call, from start to last byte. */
  outboundSeconds: 3600,
  /** Pages of one HTTP Request step. */
  httpPages: 10_000,
  /** The longest Retry-After that a step with a rate limit waits out. A longer one fails it. */
  retryAfterSeconds: 300,

  // Models and agents
  /** Fallbacks of one model. */
  fallbackModels: 10,
  /** A picture shown to a model. */
  imageBytes: 20 * MIB,
  /** A recording to transcribe. */
  audioBytes: 25 * MIB,
  /** A text to speak. */
  speechCharacters: 50_000,
  /** How long a reply may be cached. */
  replyCacheSeconds: 30 * 86_400,
  /** An agent's tools. */
  tools: 128,
  /** An agent's model calls for one message. */
  agentRounds: 200,
  /** Tool calls in one reply of its model. */
  toolCallsPerReply: 128,
  /** Turns of memory that an agent is given. */
  memoryTurns: 1000,
  /** Those turns together. Older ones are left out. */
  memoryBytes: 16 * MIB,
  /** A workspace's open MCP sessions. A further call waits for one to come free. */
  mcpSessionsPerWorkspace: 16,
  /** MCP servers that one process has started. A further call waits likewise. */
  mcpProcesses: 64,
  /** Pages in an MCP server's list of tools. */
  mcpToolPages: 100,
  /** That whole list. */
  mcpToolListBytes: 4 * MIB,
  /** Files in an MCP tool's answer. */
  mcpFiles: 100,

  // Documents and the web
  /** The time to read one document, OCR included. */
  documentSeconds: 600,
  /** The memory to read it. */
  documentMemoryBytes: 1024 * MIB,
  /** A Word or Excel file once it is unpacked. */
  unpackedBytes: 256 * MIB,
  /** A sheet's rows times its columns, of those that hold anything. What is read must also fit in one value. */
  sheetCells: 5_000_000,
  /** Documents being read at once. Others wait their turn. */
  parsers: 4,
  /** Those of one workspace. */
  parsersPerWorkspace: 2,
  /** Pages open in a browser at once. Others wait their turn. */
  browsers: 4,
  /** Those of one workspace. */
  browsersPerWorkspace: 2,
  /** The time of one page in a browser. */
  browseSeconds: 120,
  /** Requests that the page makes. */
  browseRequests: 1000,
  /** All that the page loads. */
  browseBytes: 128 * MIB,
  /** Model calls that summarise one page. */
  summaryParts: 200,

  // Connectors
  /** Rows that an SQL statement gives. */
  sqlRows: 100_000,
  /** What a database sends for one statement. */
  sqlResultBytes: 24 * MIB,
  /** SQL statements of one workspace at once in each process. Further ones wait. */
  sqlConnections: 20,
  /** An e-mail's attachments together. */
  mailAttachmentBytes: 25 * MIB,
  /** An e-mail's recipients. */
  mailRecipients: 100,
  /** A Slack message, which Slack would cut short. */
  slackCharacters: 40_000,
  /** Days for which the link in a notice of an approval works. */
  approvalLinkDays: 30,
  /** A stored value's key. */
  storedKeyCharacters: 500,
  /** A stored value. */
  storedValueBytes: 256 * 1024,
  /** Stored values in a workspace. */
  storedValues: 1_000_000,

  // Knowledge
  /** A workspace's stores. */
  storesPerWorkspace: 1000,
  /** Stores in one search. */
  storesPerSearch: 20,
  /** Chunks in a store. */
  chunksPerStore: 5_000_000,
  /** Chunks in one insert. */
  chunksPerInsert: 100_000,
  /** A chunk. */
  chunkCharacters: 100_000,
  /** A chunk's metadata, as JSON. */
  metadataBytes: 8 * 1024,
  /** A query. */
  queryCharacters: 10_000,
  /** Matches of a query. */
  matches: 200,
  /** Files, URLs and sites added to a store. */
  ingestionsPerStore: 10_000,
  /** Those of one store that are read at once, or one if it has a budget. Others wait their turn. */
  ingestionsAtOnce: 3,
  /** Pages of a crawled site. */
  crawlPages: 2000,
  /** Links that a crawl follows, one after another, from its first page. */
  crawlDepth: 10,
  /** Minutes of one crawl. */
  crawlMinutes: 360,
  /** Links that a crawl takes from one page. The rest are not followed. */
  crawlLinks: 2000,
  /** Texts of one AI Embeddings or AI Rerank step. */
  textsPerStep: 1000,

  // Caps and usage
  /** Dollars that a public channel spends in a day, unless it has a cap of its own. */
  channelUsdPerDay: 10,
  /** Tokens of unpriced or free models that it uses in a day, likewise. */
  channelTokensPerDay: 5_000_000,
  /** Dollars of offered models in a month, for a workspace that its owner made and nobody pays for yet. */
  starterUsdPerMonth: 5,
  /** New workspaces that get that allowance in 30 days. Further ones start with none. */
  starterAllowances: 20,
  /** Runs that one request resumes after a cap has stopped them. */
  resumedAtOnce: 200,
  /** Days in one report or export of usage. */
  usageDays: 366,
} as const;

export function formatBytes(bytes: number): string {
  return bytes >= MIB ? `${bytes / MIB} MiB` : `${bytes / 1024} KiB`;
}
