-- CreateTable
CREATE TABLE "Plan" (
    "id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "terms" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "Plan_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PlanPeriod" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "since" TIMESTAMP(3) NOT NULL,
    "runsBefore" INTEGER NOT NULL,
    "plan" TEXT COLLATE "C",

    CONSTRAINT "PlanPeriod_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BillingAccount" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "planId" TEXT COLLATE "C",
    "needsSubscription" BOOLEAN NOT NULL,
    "neededSince" TIMESTAMP(3),
    "graceDays" INTEGER NOT NULL,
    "customerId" TEXT COLLATE "C",
    "status" TEXT COLLATE "C",
    "cancelsAt" TIMESTAMP(3),
    "lapsedAt" TIMESTAMP(3),
    "problem" TEXT COLLATE "C",
    "dueAt" TIMESTAMP(3),
    "holder" TEXT COLLATE "C",
    "heldUntil" TIMESTAMP(3),

    CONSTRAINT "BillingAccount_pkey" PRIMARY KEY ("workspaceId")
);

-- CreateTable
CREATE TABLE "BillingStop" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "since" TIMESTAMP(3) NOT NULL,
    "until" TIMESTAMP(3),

    CONSTRAINT "BillingStop_pkey" PRIMARY KEY ("workspaceId","since")
);

-- CreateTable
CREATE TABLE "BilledMonth" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "month" TEXT COLLATE "C" NOT NULL,
    "statementCents" BIGINT NOT NULL,
    "final" BOOLEAN NOT NULL,

    CONSTRAINT "BilledMonth_pkey" PRIMARY KEY ("workspaceId","month")
);

-- CreateTable
CREATE TABLE "MeterReport" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "month" TEXT COLLATE "C" NOT NULL,
    "cents" BIGINT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "state" TEXT COLLATE "C" NOT NULL,
    "error" TEXT COLLATE "C",
    "changedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "MeterReport_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Invoice" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "number" TEXT COLLATE "C",
    "status" TEXT COLLATE "C" NOT NULL,
    "periodStart" TIMESTAMP(3) NOT NULL,
    "periodEnd" TIMESTAMP(3) NOT NULL,
    "meteredCents" BIGINT NOT NULL,
    "totalCents" BIGINT NOT NULL,
    "url" TEXT COLLATE "C",
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Invoice_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Channel" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "workflowId" TEXT COLLATE "C" NOT NULL,
    "nodeId" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "publicId" TEXT COLLATE "C" NOT NULL,
    "salt" TEXT COLLATE "C" NOT NULL,
    "live" BOOLEAN NOT NULL,
    "enabled" BOOLEAN NOT NULL DEFAULT true,
    "openedAt" TIMESTAMP(3) NOT NULL,
    "restoredAt" TIMESTAMP(3),
    "perMinute" INTEGER,
    "failure" TEXT COLLATE "C",
    "cursor" TEXT COLLATE "C",
    "dueAt" TIMESTAMP(3),

    CONSTRAINT "Channel_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "channelId" TEXT COLLATE "C" NOT NULL,
    "outcome" TEXT COLLATE "C" NOT NULL,
    "detail" TEXT COLLATE "C" NOT NULL,
    "runId" TEXT COLLATE "C",
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RunFailure" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "body" TEXT COLLATE "C" NOT NULL,
    "dueAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "RunFailure_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Conversation" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "workflowId" TEXT COLLATE "C" NOT NULL,
    "channelId" TEXT COLLATE "C" NOT NULL,
    "visitor" TEXT COLLATE "C",
    "takenBy" TEXT COLLATE "C",
    "length" INTEGER NOT NULL,
    "preview" TEXT COLLATE "C" NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Conversation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ChatMessage" (
    "conversationId" TEXT COLLATE "C" NOT NULL,
    "position" INTEGER NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "author" TEXT COLLATE "C",
    "text" TEXT COLLATE "C" NOT NULL,
    "file" TEXT COLLATE "C",
    "voice" BOOLEAN NOT NULL,
    "runId" TEXT COLLATE "C",
    "rating" TEXT COLLATE "C",
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "ChatMessage_pkey" PRIMARY KEY ("conversationId","position")
);

-- CreateTable
CREATE TABLE "InstanceSetting" (
    "name" TEXT COLLATE "C" NOT NULL,
    "value" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "InstanceSetting_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Tally" (
    "key" TEXT COLLATE "C" NOT NULL,
    "count" INTEGER NOT NULL,
    "endsAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Tally_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "InstanceSecret" (
    "name" TEXT COLLATE "C" NOT NULL,
    "ciphertext" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "InstanceSecret_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "OutgoingMail" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C",
    "recipient" TEXT COLLATE "C" NOT NULL,
    "ciphertext" TEXT COLLATE "C" NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT COLLATE "C",
    "dueAt" TIMESTAMP(3),
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "OutgoingMail_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Alert" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "title" TEXT COLLATE "C" NOT NULL,
    "body" TEXT COLLATE "C" NOT NULL,
    "link" TEXT COLLATE "C",
    "createdAt" TIMESTAMP(3) NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Alert_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AlertDismissal" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "alertId" TEXT COLLATE "C" NOT NULL,
    "reader" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "AlertDismissal_pkey" PRIMARY KEY ("alertId","reader")
);

-- CreateTable
CREATE TABLE "WorkspacePolicy" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "grants" TEXT COLLATE "C" NOT NULL DEFAULT '{}',
    "suspension" TEXT COLLATE "C",

    CONSTRAINT "WorkspacePolicy_pkey" PRIMARY KEY ("workspaceId")
);

-- CreateTable
CREATE TABLE "Erasure" (
    "id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "placements" TEXT COLLATE "C" NOT NULL,
    "error" TEXT COLLATE "C",
    "requestedAt" TIMESTAMP(3) NOT NULL,
    "dueAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Erasure_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "KnowledgeStore" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C",
    "description" TEXT COLLATE "C" NOT NULL,
    "modelName" TEXT COLLATE "C" NOT NULL,
    "model" TEXT COLLATE "C" NOT NULL,
    "dimensions" INTEGER,
    "revision" INTEGER NOT NULL,
    "sources" INTEGER NOT NULL,
    "chunks" INTEGER NOT NULL,
    "characters" BIGINT NOT NULL,
    "dueAt" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL,
    "settings" TEXT COLLATE "C" NOT NULL DEFAULT '{}',
    "spentIn" TEXT COLLATE "C" NOT NULL DEFAULT '',
    "spentTokens" BIGINT NOT NULL DEFAULT 0,
    "spentNanos" BIGINT NOT NULL DEFAULT 0,
    "unpriced" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "KnowledgeStore_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "KnowledgeEdition" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "storeId" TEXT COLLATE "C" NOT NULL,
    "sourceId" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "state" TEXT COLLATE "C" NOT NULL,
    "revision" INTEGER NOT NULL,
    "chunks" INTEGER NOT NULL,
    "characters" INTEGER NOT NULL,
    "fingerprint" TEXT COLLATE "C" NOT NULL,
    "writer" TEXT COLLATE "C" NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "expiresAt" TIMESTAMP(3),

    CONSTRAINT "KnowledgeEdition_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "KnowledgeChunk" (
    "key" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "storeId" TEXT COLLATE "C" NOT NULL,
    "editionId" TEXT COLLATE "C" NOT NULL,
    "position" INTEGER NOT NULL,
    "page" INTEGER,
    "metadata" TEXT COLLATE "C" NOT NULL,
    "hash" TEXT COLLATE "C" NOT NULL,
    "text" TEXT COLLATE "C" NOT NULL,
    "vector" BYTEA NOT NULL,

    CONSTRAINT "KnowledgeChunk_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "KnowledgeIngestion" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "storeId" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C",
    "origin" TEXT COLLATE "C" NOT NULL,
    "dueAt" TIMESTAMP(3),
    "round" INTEGER NOT NULL,
    "state" TEXT COLLATE "C" NOT NULL,
    "runId" TEXT COLLATE "C",
    "error" TEXT COLLATE "C",
    "progress" TEXT COLLATE "C",
    "totalTokens" INTEGER NOT NULL DEFAULT 0,
    "costNanos" BIGINT,
    "endedAt" TIMESTAMP(3),

    CONSTRAINT "KnowledgeIngestion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "KnowledgePage" (
    "ingestionId" TEXT COLLATE "C" NOT NULL,
    "sourceId" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "error" TEXT COLLATE "C",

    CONSTRAINT "KnowledgePage_pkey" PRIMARY KEY ("ingestionId","sourceId")
);

-- CreateTable
CREATE TABLE "KnowledgeBackend" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "storeId" TEXT COLLATE "C" NOT NULL,
    "role" TEXT COLLATE "C" NOT NULL,
    "config" TEXT COLLATE "C" NOT NULL,
    "progress" TEXT COLLATE "C" NOT NULL,
    "error" TEXT COLLATE "C",
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "KnowledgeBackend_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "workflowId" TEXT COLLATE "C" NOT NULL,
    "versionId" TEXT COLLATE "C" NOT NULL,
    "trigger" TEXT COLLATE "C" NOT NULL,
    "source" TEXT COLLATE "C",
    "status" TEXT COLLATE "C" NOT NULL,
    "output" TEXT COLLATE "C",
    "error" TEXT COLLATE "C",
    "totalTokens" INTEGER NOT NULL DEFAULT 0,
    "costNanos" BIGINT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "endedAt" TIMESTAMP(3),
    "fence" INTEGER NOT NULL,
    "leased" BOOLEAN NOT NULL,
    "dueAt" TIMESTAMP(3),

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "JournalSegment" (
    "runId" TEXT COLLATE "C" NOT NULL,
    "sequence" INTEGER NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "body" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "JournalSegment_pkey" PRIMARY KEY ("runId","sequence")
);

-- CreateTable
CREATE TABLE "IdempotencyKey" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "workflowId" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "runId" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "IdempotencyKey_pkey" PRIMARY KEY ("workspaceId","workflowId","key")
);

-- CreateTable
CREATE TABLE "Signal" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "runId" TEXT COLLATE "C" NOT NULL,
    "body" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "Signal_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Approval" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "workflowId" TEXT COLLATE "C" NOT NULL,
    "runId" TEXT COLLATE "C" NOT NULL,
    "node" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "audience" TEXT COLLATE "C" NOT NULL,
    "prompt" TEXT COLLATE "C" NOT NULL,
    "form" TEXT COLLATE "C" NOT NULL,
    "status" TEXT COLLATE "C" NOT NULL,
    "values" TEXT COLLATE "C",
    "decidedBy" TEXT COLLATE "C",
    "createdAt" TIMESTAMP(3) NOT NULL,
    "expiresAt" TIMESTAMP(3),
    "decidedAt" TIMESTAMP(3),

    CONSTRAINT "Approval_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ApprovalNotice" (
    "approvalId" TEXT COLLATE "C" NOT NULL,
    "medium" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "place" TEXT COLLATE "C" NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "sending" BOOLEAN NOT NULL DEFAULT false,
    "dueAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "ApprovalNotice_pkey" PRIMARY KEY ("approvalId","medium")
);

-- CreateTable
CREATE TABLE "MemoryTurn" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "session" TEXT COLLATE "C" NOT NULL,
    "position" INTEGER NOT NULL,
    "runId" TEXT COLLATE "C" NOT NULL,
    "step" TEXT COLLATE "C" NOT NULL,
    "messages" TEXT COLLATE "C",
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "MemoryTurn_pkey" PRIMARY KEY ("workspaceId","session","position")
);

-- CreateTable
CREATE TABLE "CachedReply" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "reply" TEXT COLLATE "C" NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "CachedReply_pkey" PRIMARY KEY ("workspaceId","key")
);

-- CreateTable
CREATE TABLE "File" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "mediaType" TEXT COLLATE "C" NOT NULL,
    "bytes" INTEGER NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "File_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StoredValue" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "value" TEXT COLLATE "C" NOT NULL,
    "writer" TEXT COLLATE "C" NOT NULL,
    "expiresAt" TIMESTAMP(3),
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "StoredValue_pkey" PRIMARY KEY ("workspaceId","key")
);

-- CreateTable
CREATE TABLE "StoredValueReceipt" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "writer" TEXT COLLATE "C" NOT NULL,
    "runId" TEXT COLLATE "C" NOT NULL,
    "result" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "StoredValueReceipt_pkey" PRIMARY KEY ("workspaceId","writer")
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT COLLATE "C" NOT NULL,
    "email" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "emailVerified" BOOLEAN NOT NULL DEFAULT false,
    "passwordHash" TEXT COLLATE "C",
    "identity" TEXT COLLATE "C",
    "isOperator" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Workspace" (
    "id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "variablesRevision" INTEGER NOT NULL DEFAULT 0,
    "defaultModel" TEXT COLLATE "C",
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Workspace_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Membership" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "userId" TEXT COLLATE "C" NOT NULL,
    "role" TEXT COLLATE "C" NOT NULL,
    "vouched" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Membership_pkey" PRIMARY KEY ("workspaceId","userId")
);

-- CreateTable
CREATE TABLE "ApiKey" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "hash" TEXT COLLATE "C" NOT NULL,
    "prefix" TEXT COLLATE "C" NOT NULL,
    "scopes" TEXT COLLATE "C" NOT NULL,
    "makerId" TEXT COLLATE "C",
    "parentId" TEXT COLLATE "C",
    "expiresAt" TIMESTAMP(3),
    "lastUsedAt" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ApiKey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Invitation" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "hash" TEXT COLLATE "C" NOT NULL,
    "role" TEXT COLLATE "C" NOT NULL,
    "email" TEXT COLLATE "C",
    "invitedBy" TEXT COLLATE "C" NOT NULL,
    "makerId" TEXT COLLATE "C",
    "parentId" TEXT COLLATE "C",
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Invitation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditEvent" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C",
    "at" TIMESTAMP(3) NOT NULL,
    "actorKind" TEXT COLLATE "C" NOT NULL,
    "actor" TEXT COLLATE "C" NOT NULL,
    "actorId" TEXT COLLATE "C",
    "action" TEXT COLLATE "C" NOT NULL,
    "summary" TEXT COLLATE "C" NOT NULL,
    "target" TEXT COLLATE "C",
    "targetName" TEXT COLLATE "C",
    "details" TEXT COLLATE "C" NOT NULL,
    "unconfirmed" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "AuditEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TestSet" (
    "workflowId" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "revision" INTEGER NOT NULL,
    "requiredPassRate" INTEGER,

    CONSTRAINT "TestSet_pkey" PRIMARY KEY ("workflowId")
);

-- CreateTable
CREATE TABLE "TestCase" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "workflowId" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "body" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "TestCase_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Trial" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "workflowId" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "versionId" TEXT COLLATE "C" NOT NULL,
    "digest" TEXT COLLATE "C" NOT NULL,
    "version" INTEGER,
    "model" TEXT COLLATE "C",
    "judgeVersionId" TEXT COLLATE "C",
    "setRevision" INTEGER NOT NULL,
    "source" TEXT COLLATE "C",
    "status" TEXT COLLATE "C" NOT NULL,
    "error" TEXT COLLATE "C",
    "total" INTEGER NOT NULL,
    "done" INTEGER NOT NULL DEFAULT 0,
    "passed" INTEGER NOT NULL DEFAULT 0,
    "costNanos" BIGINT,
    "durationMs" BIGINT NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "endedAt" TIMESTAMP(3),

    CONSTRAINT "Trial_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TrialResult" (
    "trialId" TEXT COLLATE "C" NOT NULL,
    "subject" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "body" TEXT COLLATE "C",
    "status" TEXT COLLATE "C" NOT NULL,
    "runId" TEXT COLLATE "C",
    "judgeRunId" TEXT COLLATE "C",
    "verdict" TEXT COLLATE "C",

    CONSTRAINT "TrialResult_pkey" PRIMARY KEY ("trialId","subject")
);

-- CreateTable
CREATE TABLE "LedgerEntry" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "workflowId" TEXT COLLATE "C",
    "runId" TEXT COLLATE "C",
    "step" TEXT COLLATE "C" NOT NULL,
    "provider" TEXT COLLATE "C" NOT NULL,
    "model" TEXT COLLATE "C" NOT NULL,
    "inputTokens" INTEGER NOT NULL,
    "outputTokens" INTEGER NOT NULL,
    "costNanos" BIGINT,
    "estimated" BOOLEAN NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "trigger" TEXT COLLATE "C",
    "source" TEXT COLLATE "C",
    "offered" BOOLEAN NOT NULL DEFAULT false,
    "durationMs" INTEGER,

    CONSTRAINT "LedgerEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RunDay" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "day" TEXT COLLATE "C" NOT NULL,
    "workflowId" TEXT COLLATE "C" NOT NULL,
    "trigger" TEXT COLLATE "C" NOT NULL,
    "source" TEXT COLLATE "C" NOT NULL,
    "writer" INTEGER NOT NULL,
    "runs" BIGINT NOT NULL,
    "failed" BIGINT NOT NULL,
    "workMs" BIGINT NOT NULL,

    CONSTRAINT "RunDay_pkey" PRIMARY KEY ("workspaceId","day","workflowId","trigger","source","writer")
);

-- CreateTable
CREATE TABLE "CallDay" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "day" TEXT COLLATE "C" NOT NULL,
    "workflowId" TEXT COLLATE "C" NOT NULL,
    "trigger" TEXT COLLATE "C" NOT NULL,
    "source" TEXT COLLATE "C" NOT NULL,
    "provider" TEXT COLLATE "C" NOT NULL,
    "model" TEXT COLLATE "C" NOT NULL,
    "writer" INTEGER NOT NULL,
    "calls" BIGINT NOT NULL,
    "inputTokens" BIGINT NOT NULL,
    "outputTokens" BIGINT NOT NULL,
    "costNanos" BIGINT NOT NULL,
    "unpriced" BIGINT NOT NULL,
    "timed" BIGINT NOT NULL,
    "durationMs" BIGINT NOT NULL,
    "failedCalls" BIGINT NOT NULL,

    CONSTRAINT "CallDay_pkey" PRIMARY KEY ("workspaceId","day","workflowId","trigger","source","provider","model","writer")
);

-- CreateTable
CREATE TABLE "SpendDay" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "scope" TEXT COLLATE "C" NOT NULL,
    "day" TEXT COLLATE "C" NOT NULL,
    "writer" INTEGER NOT NULL,
    "nanos" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,
    "freeTokens" BIGINT NOT NULL,

    CONSTRAINT "SpendDay_pkey" PRIMARY KEY ("workspaceId","scope","day","writer")
);

-- CreateTable
CREATE TABLE "Cap" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "scope" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "nanos" BIGINT,
    "tokens" BIGINT,
    "changedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Cap_pkey" PRIMARY KEY ("workspaceId","scope")
);

-- CreateTable
CREATE TABLE "CapHold" (
    "callId" TEXT COLLATE "C" NOT NULL,
    "scope" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "nanos" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,
    "awaitedUntil" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "CapHold_pkey" PRIMARY KEY ("callId","scope")
);

-- CreateTable
CREATE TABLE "CapStop" (
    "runId" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "scope" TEXT COLLATE "C" NOT NULL,
    "reached" BOOLEAN NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "CapStop_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "Credential" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "type" TEXT COLLATE "C" NOT NULL,
    "settings" TEXT COLLATE "C" NOT NULL DEFAULT '{}',
    "ciphertext" TEXT COLLATE "C" NOT NULL,
    "stamp" TEXT COLLATE "C" NOT NULL DEFAULT '',
    "renewingUntil" TIMESTAMP(3),
    "signIn" TEXT COLLATE "C",
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Credential_pkey" PRIMARY KEY ("workspaceId","name")
);

-- CreateTable
CREATE TABLE "VariableRevision" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "revision" INTEGER NOT NULL,
    "type" TEXT COLLATE "C" NOT NULL,
    "value" TEXT COLLATE "C",
    "bytes" INTEGER NOT NULL DEFAULT 0,
    "actor" TEXT COLLATE "C" NOT NULL DEFAULT '',
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "VariableRevision_pkey" PRIMARY KEY ("workspaceId","name","revision")
);

-- CreateTable
CREATE TABLE "Workflow" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "description" TEXT COLLATE "C" NOT NULL,
    "folder" TEXT COLLATE "C",
    "draft" TEXT COLLATE "C" NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "publishedVersionId" TEXT COLLATE "C",
    "draftDigest" TEXT COLLATE "C" NOT NULL DEFAULT '',
    "publishedDigest" TEXT COLLATE "C",
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMP(3) NOT NULL,
    "archivedAt" TIMESTAMP(3),
    "builtIn" BOOLEAN NOT NULL DEFAULT false,
    "demo" TEXT COLLATE "C",

    CONSTRAINT "Workflow_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Version" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "workflowId" TEXT COLLATE "C" NOT NULL,
    "number" INTEGER,
    "revision" INTEGER NOT NULL,
    "file" TEXT COLLATE "C" NOT NULL,
    "note" TEXT COLLATE "C",
    "publishedBy" TEXT COLLATE "C",
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Version_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Plan_name_key" ON "Plan"("name");

-- CreateIndex
CREATE INDEX "PlanPeriod_workspaceId_since_idx" ON "PlanPeriod"("workspaceId", "since");

-- CreateIndex
CREATE UNIQUE INDEX "BillingAccount_customerId_key" ON "BillingAccount"("customerId");

-- CreateIndex
CREATE INDEX "BillingAccount_planId_idx" ON "BillingAccount"("planId");

-- CreateIndex
CREATE INDEX "BillingAccount_dueAt_idx" ON "BillingAccount"("dueAt");

-- CreateIndex
CREATE INDEX "MeterReport_workspaceId_month_at_idx" ON "MeterReport"("workspaceId", "month", "at");

-- CreateIndex
CREATE INDEX "Invoice_workspaceId_idx" ON "Invoice"("workspaceId");

-- CreateIndex
CREATE UNIQUE INDEX "Channel_publicId_key" ON "Channel"("publicId");

-- CreateIndex
CREATE INDEX "Channel_workflowId_idx" ON "Channel"("workflowId");

-- CreateIndex
CREATE INDEX "Channel_workspaceId_kind_idx" ON "Channel"("workspaceId", "kind");

-- CreateIndex
CREATE INDEX "Channel_dueAt_idx" ON "Channel"("dueAt");

-- CreateIndex
CREATE INDEX "Delivery_channelId_outcome_id_idx" ON "Delivery"("channelId", "outcome", "id");

-- CreateIndex
CREATE INDEX "RunFailure_dueAt_idx" ON "RunFailure"("dueAt");

-- CreateIndex
CREATE INDEX "Conversation_workspaceId_updatedAt_idx" ON "Conversation"("workspaceId", "updatedAt");

-- CreateIndex
CREATE UNIQUE INDEX "ChatMessage_conversationId_key_key" ON "ChatMessage"("conversationId", "key");

-- CreateIndex
CREATE INDEX "Tally_endsAt_idx" ON "Tally"("endsAt");

-- CreateIndex
CREATE INDEX "OutgoingMail_dueAt_idx" ON "OutgoingMail"("dueAt");

-- CreateIndex
CREATE INDEX "Alert_workspaceId_id_idx" ON "Alert"("workspaceId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Alert_workspaceId_key_key" ON "Alert"("workspaceId", "key");

-- CreateIndex
CREATE INDEX "KnowledgeStore_dueAt_idx" ON "KnowledgeStore"("dueAt");

-- CreateIndex
CREATE UNIQUE INDEX "KnowledgeStore_workspaceId_name_key" ON "KnowledgeStore"("workspaceId", "name");

-- CreateIndex
CREATE INDEX "KnowledgeEdition_sourceId_idx" ON "KnowledgeEdition"("sourceId");

-- CreateIndex
CREATE INDEX "KnowledgeEdition_storeId_revision_idx" ON "KnowledgeEdition"("storeId", "revision");

-- CreateIndex
CREATE INDEX "KnowledgeEdition_storeId_state_name_idx" ON "KnowledgeEdition"("storeId", "state", "name");

-- CreateIndex
CREATE INDEX "KnowledgeEdition_expiresAt_idx" ON "KnowledgeEdition"("expiresAt");

-- CreateIndex
CREATE INDEX "KnowledgeChunk_editionId_position_idx" ON "KnowledgeChunk"("editionId", "position");

-- CreateIndex
CREATE INDEX "KnowledgeChunk_storeId_hash_idx" ON "KnowledgeChunk"("storeId", "hash");

-- CreateIndex
CREATE INDEX "KnowledgeChunk_id_idx" ON "KnowledgeChunk"("id");

-- CreateIndex
CREATE INDEX "KnowledgeIngestion_storeId_id_idx" ON "KnowledgeIngestion"("storeId", "id");

-- CreateIndex
CREATE INDEX "KnowledgeIngestion_dueAt_idx" ON "KnowledgeIngestion"("dueAt");

-- CreateIndex
CREATE INDEX "KnowledgeIngestion_state_idx" ON "KnowledgeIngestion"("state");

-- CreateIndex
CREATE UNIQUE INDEX "KnowledgeIngestion_storeId_name_key" ON "KnowledgeIngestion"("storeId", "name");

-- CreateIndex
CREATE INDEX "KnowledgePage_sourceId_idx" ON "KnowledgePage"("sourceId");

-- CreateIndex
CREATE INDEX "KnowledgeBackend_storeId_idx" ON "KnowledgeBackend"("storeId");

-- CreateIndex
CREATE INDEX "Run_workspaceId_trigger_id_idx" ON "Run"("workspaceId", "trigger", "id");

-- CreateIndex
CREATE INDEX "Run_workflowId_trigger_id_idx" ON "Run"("workflowId", "trigger", "id");

-- CreateIndex
CREATE INDEX "Run_workspaceId_status_trigger_id_workflowId_idx" ON "Run"("workspaceId", "status", "trigger", "id", "workflowId") WHERE ("status" <> 'succeeded');

-- CreateIndex
CREATE INDEX "Run_dueAt_idx" ON "Run"("dueAt") WHERE ("dueAt" IS NOT NULL);

-- CreateIndex
CREATE INDEX "IdempotencyKey_runId_idx" ON "IdempotencyKey"("runId");

-- CreateIndex
CREATE INDEX "Signal_runId_idx" ON "Signal"("runId");

-- CreateIndex
CREATE INDEX "Approval_workspaceId_status_id_idx" ON "Approval"("workspaceId", "status", "id");

-- CreateIndex
CREATE INDEX "Approval_runId_workspaceId_status_id_idx" ON "Approval"("runId", "workspaceId", "status", "id");

-- CreateIndex
CREATE INDEX "ApprovalNotice_dueAt_idx" ON "ApprovalNotice"("dueAt");

-- CreateIndex
CREATE UNIQUE INDEX "MemoryTurn_runId_step_key" ON "MemoryTurn"("runId", "step");

-- CreateIndex
CREATE INDEX "CachedReply_expiresAt_idx" ON "CachedReply"("expiresAt");

-- CreateIndex
CREATE INDEX "File_workspaceId_id_idx" ON "File"("workspaceId", "id");

-- CreateIndex
CREATE INDEX "StoredValue_expiresAt_idx" ON "StoredValue"("expiresAt");

-- CreateIndex
CREATE INDEX "StoredValueReceipt_runId_idx" ON "StoredValueReceipt"("runId");

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "User_identity_key" ON "User"("identity");

-- CreateIndex
CREATE INDEX "Membership_userId_idx" ON "Membership"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "ApiKey_hash_key" ON "ApiKey"("hash");

-- CreateIndex
CREATE INDEX "ApiKey_workspaceId_idx" ON "ApiKey"("workspaceId");

-- CreateIndex
CREATE INDEX "ApiKey_parentId_idx" ON "ApiKey"("parentId");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_hash_key" ON "Invitation"("hash");

-- CreateIndex
CREATE INDEX "Invitation_workspaceId_idx" ON "Invitation"("workspaceId");

-- CreateIndex
CREATE INDEX "Invitation_parentId_idx" ON "Invitation"("parentId");

-- CreateIndex
CREATE INDEX "AuditEvent_workspaceId_id_idx" ON "AuditEvent"("workspaceId", "id");

-- CreateIndex
CREATE INDEX "AuditEvent_workspaceId_target_at_idx" ON "AuditEvent"("workspaceId", "target", "at");

-- CreateIndex
CREATE INDEX "TestCase_workflowId_id_idx" ON "TestCase"("workflowId", "id");

-- CreateIndex
CREATE INDEX "Trial_workflowId_id_idx" ON "Trial"("workflowId", "id");

-- CreateIndex
CREATE INDEX "Trial_status_idx" ON "Trial"("status");

-- CreateIndex
CREATE INDEX "TrialResult_trialId_status_subject_idx" ON "TrialResult"("trialId", "status", "subject");

-- CreateIndex
CREATE INDEX "LedgerEntry_workspaceId_createdAt_idx" ON "LedgerEntry"("workspaceId", "createdAt");

-- CreateIndex
CREATE INDEX "LedgerEntry_workspaceId_offered_createdAt_costNanos_idx" ON "LedgerEntry"("workspaceId", "offered", "createdAt", "costNanos");

-- CreateIndex
CREATE INDEX "LedgerEntry_runId_idx" ON "LedgerEntry"("runId");

-- CreateIndex
CREATE INDEX "CapHold_workspaceId_scope_idx" ON "CapHold"("workspaceId", "scope");

-- CreateIndex
CREATE INDEX "CapStop_workspaceId_scope_createdAt_idx" ON "CapStop"("workspaceId", "scope", "createdAt");

-- CreateIndex
CREATE INDEX "Workflow_workspaceId_updatedAt_idx" ON "Workflow"("workspaceId", "updatedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Workflow_workspaceId_demo_key" ON "Workflow"("workspaceId", "demo");

-- CreateIndex
CREATE UNIQUE INDEX "Version_workflowId_number_key" ON "Version"("workflowId", "number");

-- AddForeignKey
ALTER TABLE "ChatMessage" ADD CONSTRAINT "ChatMessage_conversationId_fkey" FOREIGN KEY ("conversationId") REFERENCES "Conversation"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AlertDismissal" ADD CONSTRAINT "AlertDismissal_alertId_fkey" FOREIGN KEY ("alertId") REFERENCES "Alert"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "KnowledgeEdition" ADD CONSTRAINT "KnowledgeEdition_storeId_fkey" FOREIGN KEY ("storeId") REFERENCES "KnowledgeStore"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "KnowledgeChunk" ADD CONSTRAINT "KnowledgeChunk_editionId_fkey" FOREIGN KEY ("editionId") REFERENCES "KnowledgeEdition"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "KnowledgeIngestion" ADD CONSTRAINT "KnowledgeIngestion_storeId_fkey" FOREIGN KEY ("storeId") REFERENCES "KnowledgeStore"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "KnowledgePage" ADD CONSTRAINT "KnowledgePage_ingestionId_fkey" FOREIGN KEY ("ingestionId") REFERENCES "KnowledgeIngestion"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_workflowId_fkey" FOREIGN KEY ("workflowId") REFERENCES "Workflow"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Membership" ADD CONSTRAINT "Membership_workspaceId_fkey" FOREIGN KEY ("workspaceId") REFERENCES "Workspace"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Membership" ADD CONSTRAINT "Membership_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "ApiKey"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Invitation" ADD CONSTRAINT "Invitation_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "ApiKey"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TrialResult" ADD CONSTRAINT "TrialResult_trialId_fkey" FOREIGN KEY ("trialId") REFERENCES "Trial"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CapStop" ADD CONSTRAINT "CapStop_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Version" ADD CONSTRAINT "Version_workflowId_fkey" FOREIGN KEY ("workflowId") REFERENCES "Workflow"("id") ON DELETE CASCADE ON UPDATE CASCADE;
