ALTER TABLE "tools" ADD COLUMN "model_card" JSONB;

CREATE TYPE "DraftStatus" AS ENUM ('proposed', 'accepted', 'rejected', 'withdrawn');

CREATE TYPE "DraftKind" AS ENUM ('cards', 'dataset');

CREATE TYPE "DraftJobStatus" AS ENUM ('running', 'done', 'stopped', 'cancelled');

CREATE TABLE "card_drafts" (
    "tool_id" TEXT NOT NULL,
    "source_name" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "status" "DraftStatus" NOT NULL,
    "phrases" TEXT[],
    "model" TEXT NOT NULL,
    "basis" TEXT NOT NULL,
    "drafted_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "card_drafts_pkey" PRIMARY KEY ("tool_id")
);

CREATE INDEX "card_drafts_source_name_revision_idx" ON "card_drafts"("source_name", "revision");

CREATE TABLE "draft_jobs" (
    "id" TEXT NOT NULL,
    "source_name" TEXT NOT NULL,
    "kind" "DraftKind" NOT NULL,
    "status" "DraftJobStatus" NOT NULL,
    "reason" TEXT,
    "model" TEXT NOT NULL,
    "sealed_plan" BYTEA NOT NULL,
    "drafted" INTEGER NOT NULL DEFAULT 0,
    "requests" INTEGER NOT NULL DEFAULT 0,
    "input_tokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "output_tokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "setbacks" INTEGER NOT NULL DEFAULT 0,
    "misses" INTEGER NOT NULL DEFAULT 0,
    "node_lock" INTEGER,
    "due_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "started_by" TEXT NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "draft_jobs_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "draft_jobs_source_name_kind_key" ON "draft_jobs"("source_name", "kind");

CREATE TABLE "draft_items" (
    "job_id" TEXT NOT NULL,
    "tool_id" TEXT NOT NULL,
    "tries" INTEGER NOT NULL DEFAULT 0,
    "failure" TEXT,

    CONSTRAINT "draft_items_pkey" PRIMARY KEY ("job_id","tool_id")
);

ALTER TABLE "draft_items" ADD CONSTRAINT "draft_items_job_id_fkey" FOREIGN KEY ("job_id") REFERENCES "draft_jobs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
