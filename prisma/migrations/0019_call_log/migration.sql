-- The next position in a log that collectors follow. The lock lasts until the commit, so positions
-- become visible in order. A position is a time in microseconds, so that a database restored from a
-- backup gives new rows positions beyond every cursor that was handed out since the backup.
CREATE FUNCTION next_position(positions regclass, happened timestamptz) RETURNS bigint
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(1819240307, positions::oid::int);
  RETURN setval(positions, greatest(nextval(positions),
    (extract(epoch FROM least(happened, clock_timestamp())) * 1000000)::bigint));
END $$;

CREATE SEQUENCE call_positions;
CREATE SEQUENCE audit_positions;

ALTER TABLE "audit_entries" ADD COLUMN "position" BIGINT;
CREATE UNIQUE INDEX "audit_entries_position_key" ON "audit_entries"("position");
CREATE INDEX "audit_entries_at_idx" ON "audit_entries"("at");

ALTER TABLE "calls" ADD COLUMN "unlogged" JSONB;
CREATE INDEX "calls_unlogged_raw" ON "calls"("id") WHERE "unlogged" IS NOT NULL;

CREATE TABLE "call_log" (
    "position" BIGINT NOT NULL,
    "id" TEXT NOT NULL,
    "request_id" TEXT NOT NULL,
    "run_id" TEXT,
    "kind" "RunKind" NOT NULL,
    "agent" TEXT,
    "tenant_id" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "source" TEXT,
    "version" INTEGER,
    "outcome" TEXT NOT NULL,
    "stage" TEXT NOT NULL,
    "http_status" INTEGER,
    "call_id" TEXT,
    "approval_id" TEXT,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "duration_ms" DOUBLE PRECISION,

    CONSTRAINT "call_log_pkey" PRIMARY KEY ("position")
);

CREATE TABLE "call_counts" (
    "seconds" INTEGER NOT NULL,
    "start" TIMESTAMPTZ(3) NOT NULL,
    "tool_id" TEXT NOT NULL,
    "calls" DOUBLE PRECISION NOT NULL,
    "errors" DOUBLE PRECISION NOT NULL,
    "refusals" DOUBLE PRECISION NOT NULL,
    "bands" JSONB NOT NULL,

    CONSTRAINT "call_counts_pkey" PRIMARY KEY ("seconds","start","tool_id")
);

CREATE TABLE "call_totals" (
    "seconds" INTEGER NOT NULL,
    "tool_id" TEXT NOT NULL,
    "calls" DOUBLE PRECISION NOT NULL,
    "errors" DOUBLE PRECISION NOT NULL,
    "refusals" DOUBLE PRECISION NOT NULL,
    "bands" JSONB NOT NULL,

    CONSTRAINT "call_totals_pkey" PRIMARY KEY ("seconds","tool_id")
);

-- `bands` is an object of counts. These add and subtract them key by key.
CREATE FUNCTION add_bands(a jsonb, b jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE STRICT AS $$
  SELECT a || coalesce(jsonb_object_agg(key, value::bigint + coalesce((a->key)::bigint, 0)), '{}')
  FROM jsonb_each(b) $$;
CREATE FUNCTION negated_bands(bands jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE STRICT AS $$
  SELECT coalesce(jsonb_object_agg(key, -value::bigint), '{}') FROM jsonb_each(bands) $$;
CREATE AGGREGATE sum_bands(jsonb) (SFUNC = add_bands, STYPE = jsonb);

CREATE TABLE "call_log_mark" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "counted" BIGINT NOT NULL DEFAULT 0,
    "removed" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "call_log_mark_pkey" PRIMARY KEY ("id")
);
INSERT INTO "call_log_mark" DEFAULT VALUES;

-- Each stored call has one event that ended it. The release gate's count only if they were sent.
INSERT INTO call_log (position, id, request_id, run_id, kind, agent, tenant_id, user_id, tool, source,
  version, outcome, stage, http_status, call_id, approval_id, started_at, duration_ms)
SELECT next_position('call_positions', ended_at), 'log_' || id, request_id, run_id, kind, agent,
  tenant_id, user_id, coalesce(tool_id, detail->>'requested', ''), split_part(tool_id, '.', 1),
  version, outcome, stage, (detail->>'httpStatus')::int, coalesce(detail->>'callId', call_id),
  coalesce(detail->>'approvalId', approval_id), started_at,
  greatest(duration_ms, extract(epoch FROM ended_at - started_at) * 1000)
FROM (
  SELECT e.*, r.kind, r.agent, r.tenant_id, r.user_id,
    e.at + e.duration_ms * interval '1 millisecond' AS ended_at,
    min(e.at) OVER call AS started_at,
    max(e.detail->>'callId') OVER call AS call_id,
    max(e.detail->>'approvalId') OVER call AS approval_id
  FROM trace_events e JOIN runs r ON r.id = e.run_id
  WHERE e.stage NOT IN ('snapshot', 'search')
  WINDOW call AS (PARTITION BY e.run_id, e.request_id, e.tool_id)
) AS events
WHERE stage = 'execute' OR kind <> 'eval' AND CASE stage
  WHEN 'identify' THEN detail->>'attempted' = 'call'
  WHEN 'authorize' THEN outcome <> 'allowed' AND detail->>'attempted' IS NULL
  WHEN 'hydrate' THEN failed AND tool_id IS NOT NULL
  ELSE failed END
ORDER BY ended_at, id;

CREATE UNIQUE INDEX "call_log_id_key" ON "call_log"("id");

-- One index for each filter and each pair of them (lib/traces/calls/list-calls.ts). A hash keeps them
-- small. With it and `position + 0`, a query fits exactly one index, whatever the statistics say.
CREATE INDEX "call_log_outcome_raw" ON "call_log"
  (hash_array_extended(ARRAY[outcome], 0), (position + 0));
CREATE INDEX "call_log_run_raw" ON "call_log"
  (hash_array_extended(ARRAY[outcome, run_id], 0), (position + 0));
CREATE INDEX "call_log_tenant_raw" ON "call_log"
  (hash_array_extended(ARRAY[outcome, tenant_id], 0), (position + 0));
CREATE INDEX "call_log_user_raw" ON "call_log"
  (hash_array_extended(ARRAY[outcome, user_id], 0), (position + 0));
CREATE INDEX "call_log_tool_raw" ON "call_log"
  (hash_array_extended(ARRAY[outcome, tool], 0), (position + 0));
CREATE INDEX "call_log_source_raw" ON "call_log"
  (hash_array_extended(ARRAY[outcome, source], 0), (position + 0));
CREATE INDEX "call_log_tenant_user_raw" ON "call_log"
  (hash_array_extended(ARRAY[outcome, tenant_id, user_id], 0), (position + 0));
CREATE INDEX "call_log_tenant_tool_raw" ON "call_log"
  (hash_array_extended(ARRAY[outcome, tenant_id, tool], 0), (position + 0));
CREATE INDEX "call_log_tenant_source_raw" ON "call_log"
  (hash_array_extended(ARRAY[outcome, tenant_id, source], 0), (position + 0));
CREATE INDEX "call_log_user_tool_raw" ON "call_log"
  (hash_array_extended(ARRAY[outcome, user_id, tool], 0), (position + 0));
CREATE INDEX "call_log_user_source_raw" ON "call_log"
  (hash_array_extended(ARRAY[outcome, user_id, source], 0), (position + 0));
