-- DropIndex
DROP INDEX "AuditEvent_workspaceId_target_at_idx";

-- CreateIndex
CREATE INDEX "Conversation_workspaceId_workflowId_updatedAt_idx" ON "Conversation"("workspaceId", "workflowId", "updatedAt");

-- CreateIndex
CREATE INDEX "Conversation_workspaceId_updatedAt_takenBy_idx" ON "Conversation"("workspaceId", "updatedAt", "takenBy") WHERE "takenBy" IS NOT NULL;

-- CreateIndex
CREATE INDEX "ChatMessage_workspaceId_rating_conversationId_idx" ON "ChatMessage"("workspaceId", "rating", "conversationId") WHERE "rating" IS NOT NULL;

-- CreateIndex
CREATE INDEX "AuditEvent_workspaceId_actor_id_idx" ON "AuditEvent"("workspaceId", "actor", "id");

-- CreateIndex
CREATE INDEX "AuditEvent_workspaceId_action_id_idx" ON "AuditEvent"("workspaceId", "action", "id");

-- CreateIndex
CREATE INDEX "AuditEvent_workspaceId_target_id_idx" ON "AuditEvent"("workspaceId", "target", "id");
