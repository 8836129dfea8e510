-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "claimed" JSONB;

-- AlterTable
ALTER TABLE "approvals" ADD COLUMN     "condition" TEXT,
ADD COLUMN     "condition_failed" BOOLEAN NOT NULL DEFAULT false;
