CREATE TABLE "captures" (
    "id" TEXT NOT NULL,
    "run_id" TEXT NOT NULL,
    "source_name" TEXT NOT NULL,
    "tool_id" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "failed" BOOLEAN NOT NULL,
    "position" BIGINT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "captures_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "capture_quotas" (
    "source_name" TEXT NOT NULL,
    "failed" BOOLEAN NOT NULL,
    "written" BIGINT NOT NULL DEFAULT 0,
    "erased_at" TIMESTAMPTZ(3),

    CONSTRAINT "capture_quotas_pkey" PRIMARY KEY ("source_name","failed")
);

CREATE INDEX "captures_source_name_failed_position_idx" ON "captures"("source_name", "failed", "position");

CREATE INDEX "captures_created_at_idx" ON "captures"("created_at");

-- Encrypted bytes do not compress.
ALTER TABLE "captures" ALTER COLUMN "sealed" SET STORAGE EXTERNAL;

-- The one setting that leaves config_epoch as it is.
CREATE TRIGGER note_capture AFTER UPDATE ON sources
  FOR EACH ROW WHEN (OLD.settings->>'capture' IS DISTINCT FROM NEW.settings->>'capture')
  EXECUTE FUNCTION note_change('catalog');
