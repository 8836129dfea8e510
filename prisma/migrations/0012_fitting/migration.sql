ALTER TABLE "tools" ADD COLUMN "overlay" JSONB;

ALTER TABLE "runs" ADD COLUMN "limits" JSONB;

CREATE TABLE "kept_results" (
    "id" TEXT NOT NULL,
    "run_id" TEXT NOT NULL,
    "tool_id" TEXT NOT NULL,
    "bytes" INTEGER NOT NULL,
    "sealed_arguments" BYTEA NOT NULL,
    "sealed_result" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "kept_results_pkey" PRIMARY KEY ("id")
);

-- Ciphertext does not compress, so Postgres need not try.
ALTER TABLE "kept_results" ALTER COLUMN "sealed_result" SET STORAGE EXTERNAL;

CREATE INDEX "kept_results_run_id_idx" ON "kept_results"("run_id");

CREATE INDEX "kept_results_expires_at_idx" ON "kept_results"("expires_at");

CREATE TABLE "result_counts" (
    "seconds" INTEGER NOT NULL,
    "start" TIMESTAMPTZ(3) NOT NULL,
    "tool_id" TEXT NOT NULL,
    "results" DOUBLE PRECISION NOT NULL,
    "shortened" DOUBLE PRECISION NOT NULL,
    "tokens_whole" DOUBLE PRECISION NOT NULL,
    "tokens_sent" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "result_counts_pkey" PRIMARY KEY ("seconds","start","tool_id")
);
