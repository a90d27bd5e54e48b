-- CreateTable
CREATE TABLE "Plan" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "terms" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "PlanPeriod" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "since" DATETIME NOT NULL,
    "runsBefore" INTEGER NOT NULL,
    "plan" TEXT
);

-- CreateTable
CREATE TABLE "BillingAccount" (
    "workspaceId" TEXT NOT NULL PRIMARY KEY,
    "planId" TEXT,
    "needsSubscription" BOOLEAN NOT NULL,
    "neededSince" DATETIME,
    "graceDays" INTEGER NOT NULL,
    "customerId" TEXT,
    "status" TEXT,
    "cancelsAt" DATETIME,
    "lapsedAt" DATETIME,
    "problem" TEXT,
    "dueAt" DATETIME,
    "holder" TEXT,
    "heldUntil" DATETIME
);

-- CreateTable
CREATE TABLE "BillingStop" (
    "workspaceId" TEXT NOT NULL,
    "since" DATETIME NOT NULL,
    "until" DATETIME,

    PRIMARY KEY ("workspaceId", "since")
);

-- CreateTable
CREATE TABLE "BilledMonth" (
    "workspaceId" TEXT NOT NULL,
    "month" TEXT NOT NULL,
    "statementCents" BIGINT NOT NULL,
    "final" BOOLEAN NOT NULL,

    PRIMARY KEY ("workspaceId", "month")
);

-- CreateTable
CREATE TABLE "MeterReport" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "month" TEXT NOT NULL,
    "cents" BIGINT NOT NULL,
    "at" DATETIME NOT NULL,
    "state" TEXT NOT NULL,
    "error" TEXT,
    "changedAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Invoice" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "number" TEXT,
    "status" TEXT NOT NULL,
    "periodStart" DATETIME NOT NULL,
    "periodEnd" DATETIME NOT NULL,
    "meteredCents" BIGINT NOT NULL,
    "totalCents" BIGINT NOT NULL,
    "url" TEXT,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Channel" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "workflowId" TEXT NOT NULL,
    "nodeId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "publicId" TEXT NOT NULL,
    "salt" TEXT NOT NULL,
    "live" BOOLEAN NOT NULL,
    "enabled" BOOLEAN NOT NULL DEFAULT true,
    "openedAt" DATETIME NOT NULL,
    "restoredAt" DATETIME,
    "perMinute" INTEGER,
    "failure" TEXT,
    "cursor" TEXT,
    "dueAt" DATETIME
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "channelId" TEXT NOT NULL,
    "outcome" TEXT NOT NULL,
    "detail" TEXT NOT NULL,
    "runId" TEXT,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "RunFailure" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "dueAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Conversation" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "workflowId" TEXT NOT NULL,
    "channelId" TEXT NOT NULL,
    "visitor" TEXT,
    "takenBy" TEXT,
    "length" INTEGER NOT NULL,
    "preview" TEXT NOT NULL,
    "updatedAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "ChatMessage" (
    "conversationId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "author" TEXT,
    "text" TEXT NOT NULL,
    "file" TEXT,
    "voice" BOOLEAN NOT NULL,
    "runId" TEXT,
    "rating" TEXT,
    "createdAt" DATETIME NOT NULL,

    PRIMARY KEY ("conversationId", "position"),
    CONSTRAINT "ChatMessage_conversationId_fkey" FOREIGN KEY ("conversationId") REFERENCES "Conversation" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "InstanceSetting" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "value" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Tally" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "count" INTEGER NOT NULL,
    "endsAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "InstanceSecret" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "ciphertext" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "OutgoingMail" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT,
    "recipient" TEXT NOT NULL,
    "ciphertext" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "dueAt" DATETIME,
    "expiresAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Alert" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "link" TEXT,
    "createdAt" DATETIME NOT NULL,
    "expiresAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "AlertDismissal" (
    "workspaceId" TEXT NOT NULL,
    "alertId" TEXT NOT NULL,
    "reader" TEXT NOT NULL,

    PRIMARY KEY ("alertId", "reader"),
    CONSTRAINT "AlertDismissal_alertId_fkey" FOREIGN KEY ("alertId") REFERENCES "Alert" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "WorkspacePolicy" (
    "workspaceId" TEXT NOT NULL PRIMARY KEY,
    "grants" TEXT NOT NULL DEFAULT '{}',
    "suspension" TEXT
);

-- CreateTable
CREATE TABLE "Erasure" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "placements" TEXT NOT NULL,
    "error" TEXT,
    "requestedAt" DATETIME NOT NULL,
    "dueAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "KnowledgeStore" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "name" TEXT,
    "description" TEXT NOT NULL,
    "modelName" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "dimensions" INTEGER,
    "revision" INTEGER NOT NULL,
    "sources" INTEGER NOT NULL,
    "chunks" INTEGER NOT NULL,
    "characters" BIGINT NOT NULL,
    "dueAt" DATETIME,
    "createdAt" DATETIME NOT NULL,
    "settings" TEXT NOT NULL DEFAULT '{}',
    "spentIn" TEXT NOT NULL DEFAULT '',
    "spentTokens" BIGINT NOT NULL DEFAULT 0,
    "spentNanos" BIGINT NOT NULL DEFAULT 0,
    "unpriced" INTEGER NOT NULL DEFAULT 0
);

-- CreateTable
CREATE TABLE "KnowledgeEdition" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "storeId" TEXT NOT NULL,
    "sourceId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "chunks" INTEGER NOT NULL,
    "characters" INTEGER NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "writer" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "expiresAt" DATETIME,
    CONSTRAINT "KnowledgeEdition_storeId_fkey" FOREIGN KEY ("storeId") REFERENCES "KnowledgeStore" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "KnowledgeChunk" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "storeId" TEXT NOT NULL,
    "editionId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "page" INTEGER,
    "metadata" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "vector" BLOB NOT NULL,
    CONSTRAINT "KnowledgeChunk_editionId_fkey" FOREIGN KEY ("editionId") REFERENCES "KnowledgeEdition" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "KnowledgeIngestion" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "storeId" TEXT NOT NULL,
    "name" TEXT,
    "origin" TEXT NOT NULL,
    "dueAt" DATETIME,
    "round" INTEGER NOT NULL,
    "state" TEXT NOT NULL,
    "runId" TEXT,
    "error" TEXT,
    "progress" TEXT,
    "totalTokens" INTEGER NOT NULL DEFAULT 0,
    "costNanos" BIGINT,
    "endedAt" DATETIME,
    CONSTRAINT "KnowledgeIngestion_storeId_fkey" FOREIGN KEY ("storeId") REFERENCES "KnowledgeStore" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "KnowledgePage" (
    "ingestionId" TEXT NOT NULL,
    "sourceId" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "error" TEXT,

    PRIMARY KEY ("ingestionId", "sourceId"),
    CONSTRAINT "KnowledgePage_ingestionId_fkey" FOREIGN KEY ("ingestionId") REFERENCES "KnowledgeIngestion" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "KnowledgeBackend" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "storeId" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "config" TEXT NOT NULL,
    "progress" TEXT NOT NULL,
    "error" TEXT,
    "updatedAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "workflowId" TEXT NOT NULL,
    "versionId" TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    "source" TEXT,
    "status" TEXT NOT NULL,
    "output" TEXT,
    "error" TEXT,
    "totalTokens" INTEGER NOT NULL DEFAULT 0,
    "costNanos" BIGINT,
    "createdAt" DATETIME NOT NULL,
    "endedAt" DATETIME,
    "fence" INTEGER NOT NULL,
    "leased" BOOLEAN NOT NULL,
    "dueAt" DATETIME,
    CONSTRAINT "Run_workflowId_fkey" FOREIGN KEY ("workflowId") REFERENCES "Workflow" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "JournalSegment" (
    "runId" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "body" TEXT NOT NULL,

    PRIMARY KEY ("runId", "sequence")
);

-- CreateTable
CREATE TABLE "IdempotencyKey" (
    "workspaceId" TEXT NOT NULL,
    "workflowId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "runId" TEXT NOT NULL,

    PRIMARY KEY ("workspaceId", "workflowId", "key")
);

-- CreateTable
CREATE TABLE "Signal" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "body" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Approval" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "workflowId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "node" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "audience" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "form" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "values" TEXT,
    "decidedBy" TEXT,
    "createdAt" DATETIME NOT NULL,
    "expiresAt" DATETIME,
    "decidedAt" DATETIME
);

-- CreateTable
CREATE TABLE "ApprovalNotice" (
    "approvalId" TEXT NOT NULL,
    "medium" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "place" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "sending" BOOLEAN NOT NULL DEFAULT false,
    "dueAt" DATETIME NOT NULL,

    PRIMARY KEY ("approvalId", "medium")
);

-- CreateTable
CREATE TABLE "MemoryTurn" (
    "workspaceId" TEXT NOT NULL,
    "session" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "runId" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "messages" TEXT,
    "createdAt" DATETIME NOT NULL,

    PRIMARY KEY ("workspaceId", "session", "position")
);

-- CreateTable
CREATE TABLE "CachedReply" (
    "workspaceId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "reply" TEXT NOT NULL,
    "expiresAt" DATETIME NOT NULL,

    PRIMARY KEY ("workspaceId", "key")
);

-- CreateTable
CREATE TABLE "File" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "mediaType" TEXT NOT NULL,
    "bytes" INTEGER NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT (CAST(round(unixepoch('subsec') * 1000) AS INTEGER))
);

-- CreateTable
CREATE TABLE "StoredValue" (
    "workspaceId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "writer" TEXT NOT NULL,
    "expiresAt" DATETIME,
    "updatedAt" DATETIME NOT NULL,

    PRIMARY KEY ("workspaceId", "key")
);

-- CreateTable
CREATE TABLE "StoredValueReceipt" (
    "workspaceId" TEXT NOT NULL,
    "writer" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "result" TEXT NOT NULL,

    PRIMARY KEY ("workspaceId", "writer")
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL DEFAULT false,
    "passwordHash" TEXT,
    "identity" TEXT,
    "isOperator" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT (CAST(round(unixepoch('subsec') * 1000) AS INTEGER))
);

-- CreateTable
CREATE TABLE "Workspace" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "variablesRevision" INTEGER NOT NULL DEFAULT 0,
    "defaultModel" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT (CAST(round(unixepoch('subsec') * 1000) AS INTEGER))
);

-- CreateTable
CREATE TABLE "Membership" (
    "workspaceId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "vouched" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT (CAST(round(unixepoch('subsec') * 1000) AS INTEGER)),

    PRIMARY KEY ("workspaceId", "userId"),
    CONSTRAINT "Membership_workspaceId_fkey" FOREIGN KEY ("workspaceId") REFERENCES "Workspace" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Membership_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "ApiKey" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "prefix" TEXT NOT NULL,
    "scopes" TEXT NOT NULL,
    "makerId" TEXT,
    "parentId" TEXT,
    "expiresAt" DATETIME,
    "lastUsedAt" DATETIME,
    "createdAt" DATETIME NOT NULL DEFAULT (CAST(round(unixepoch('subsec') * 1000) AS INTEGER)),
    CONSTRAINT "ApiKey_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "ApiKey" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Invitation" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "email" TEXT,
    "invitedBy" TEXT NOT NULL,
    "makerId" TEXT,
    "parentId" TEXT,
    "expiresAt" DATETIME NOT NULL,
    CONSTRAINT "Invitation_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "ApiKey" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "AuditEvent" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT,
    "at" DATETIME NOT NULL,
    "actorKind" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "actorId" TEXT,
    "action" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "target" TEXT,
    "targetName" TEXT,
    "details" TEXT NOT NULL,
    "unconfirmed" BOOLEAN NOT NULL DEFAULT false
);

-- CreateTable
CREATE TABLE "TestSet" (
    "workflowId" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "requiredPassRate" INTEGER
);

-- CreateTable
CREATE TABLE "TestCase" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "workflowId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "body" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Trial" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "workflowId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "versionId" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "version" INTEGER,
    "model" TEXT,
    "judgeVersionId" TEXT,
    "setRevision" INTEGER NOT NULL,
    "source" TEXT,
    "status" TEXT NOT NULL,
    "error" TEXT,
    "total" INTEGER NOT NULL,
    "done" INTEGER NOT NULL DEFAULT 0,
    "passed" INTEGER NOT NULL DEFAULT 0,
    "costNanos" BIGINT,
    "durationMs" BIGINT NOT NULL DEFAULT 0,
    "createdAt" DATETIME NOT NULL,
    "endedAt" DATETIME
);

-- CreateTable
CREATE TABLE "TrialResult" (
    "trialId" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "body" TEXT,
    "status" TEXT NOT NULL,
    "runId" TEXT,
    "judgeRunId" TEXT,
    "verdict" TEXT,

    PRIMARY KEY ("trialId", "subject"),
    CONSTRAINT "TrialResult_trialId_fkey" FOREIGN KEY ("trialId") REFERENCES "Trial" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "LedgerEntry" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "workflowId" TEXT,
    "runId" TEXT,
    "step" TEXT NOT NULL,
    "provider" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "inputTokens" INTEGER NOT NULL,
    "outputTokens" INTEGER NOT NULL,
    "costNanos" BIGINT,
    "estimated" BOOLEAN NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "trigger" TEXT,
    "source" TEXT,
    "offered" BOOLEAN NOT NULL DEFAULT false,
    "durationMs" INTEGER
);

-- CreateTable
CREATE TABLE "RunDay" (
    "workspaceId" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "workflowId" TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "writer" INTEGER NOT NULL,
    "runs" BIGINT NOT NULL,
    "failed" BIGINT NOT NULL,
    "workMs" BIGINT NOT NULL,

    PRIMARY KEY ("workspaceId", "day", "workflowId", "trigger", "source", "writer")
);

-- CreateTable
CREATE TABLE "CallDay" (
    "workspaceId" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "workflowId" TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "provider" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "writer" INTEGER NOT NULL,
    "calls" BIGINT NOT NULL,
    "inputTokens" BIGINT NOT NULL,
    "outputTokens" BIGINT NOT NULL,
    "costNanos" BIGINT NOT NULL,
    "unpriced" BIGINT NOT NULL,
    "timed" BIGINT NOT NULL,
    "durationMs" BIGINT NOT NULL,
    "failedCalls" BIGINT NOT NULL,

    PRIMARY KEY ("workspaceId", "day", "workflowId", "trigger", "source", "provider", "model", "writer")
);

-- CreateTable
CREATE TABLE "SpendDay" (
    "workspaceId" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "writer" INTEGER NOT NULL,
    "nanos" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,
    "freeTokens" BIGINT NOT NULL,

    PRIMARY KEY ("workspaceId", "scope", "day", "writer")
);

-- CreateTable
CREATE TABLE "Cap" (
    "workspaceId" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "nanos" BIGINT,
    "tokens" BIGINT,
    "changedAt" DATETIME NOT NULL,

    PRIMARY KEY ("workspaceId", "scope")
);

-- CreateTable
CREATE TABLE "CapHold" (
    "callId" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "nanos" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,
    "awaitedUntil" DATETIME NOT NULL,

    PRIMARY KEY ("callId", "scope")
);

-- CreateTable
CREATE TABLE "CapStop" (
    "runId" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "reached" BOOLEAN NOT NULL,
    "createdAt" DATETIME NOT NULL,
    CONSTRAINT "CapStop_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Credential" (
    "workspaceId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "settings" TEXT NOT NULL DEFAULT '{}',
    "ciphertext" TEXT NOT NULL,
    "stamp" TEXT NOT NULL DEFAULT '',
    "renewingUntil" DATETIME,
    "signIn" TEXT,
    "updatedAt" DATETIME NOT NULL,

    PRIMARY KEY ("workspaceId", "name")
);

-- CreateTable
CREATE TABLE "VariableRevision" (
    "workspaceId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "value" TEXT,
    "bytes" INTEGER NOT NULL DEFAULT 0,
    "actor" TEXT NOT NULL DEFAULT '',
    "createdAt" DATETIME NOT NULL DEFAULT (CAST(round(unixepoch('subsec') * 1000) AS INTEGER)),

    PRIMARY KEY ("workspaceId", "name", "revision")
);

-- CreateTable
CREATE TABLE "Workflow" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "folder" TEXT,
    "draft" TEXT NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "publishedVersionId" TEXT,
    "draftDigest" TEXT NOT NULL DEFAULT '',
    "publishedDigest" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT (CAST(round(unixepoch('subsec') * 1000) AS INTEGER)),
    "updatedAt" DATETIME NOT NULL,
    "archivedAt" DATETIME,
    "builtIn" BOOLEAN NOT NULL DEFAULT false,
    "demo" TEXT
);

-- CreateTable
CREATE TABLE "Version" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "workflowId" TEXT NOT NULL,
    "number" INTEGER,
    "revision" INTEGER NOT NULL,
    "file" TEXT NOT NULL,
    "note" TEXT,
    "publishedBy" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT (CAST(round(unixepoch('subsec') * 1000) AS INTEGER)),
    CONSTRAINT "Version_workflowId_fkey" FOREIGN KEY ("workflowId") REFERENCES "Workflow" ("id") ON DELETE CASCADE ON UPDATE CASCADE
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
CREATE INDEX "Run_workspaceId_status_trigger_id_workflowId_idx" ON "Run"("workspaceId", "status", "trigger", "id", "workflowId") WHERE "status" <> 'succeeded';

-- CreateIndex
CREATE INDEX "Run_dueAt_idx" ON "Run"("dueAt") WHERE "dueAt" IS NOT NULL;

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
