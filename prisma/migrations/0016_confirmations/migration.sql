-- Stored approvals wait for an operator, as they did, and keep their `condition`.
CREATE TYPE "Approver" AS ENUM ('operator', 'user');
ALTER TABLE "approvals"
  ADD COLUMN "approver" "Approver" NOT NULL DEFAULT 'operator',
  ADD COLUMN "asked_by" JSONB,
  ADD COLUMN "decided_via" TEXT,
  ADD COLUMN "reason" TEXT;
CREATE INDEX "approvals_tenant_id_user_id_created_at_idx"
  ON "approvals"("tenant_id", "user_id", "created_at");
