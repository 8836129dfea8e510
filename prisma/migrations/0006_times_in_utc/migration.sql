-- Prisma writes a time as its UTC clock reading, with no zone. Until now its sessions were in the
-- database's own zone, so outside UTC it stored another instant, and undid that when it read. From
-- here on its sessions are in UTC, and this moves what it wrote to the instant that was meant.
-- lib/platform/backup/older-times.ts does the same for an older backup.
SET LOCAL TimeZone TO DEFAULT;

DO $$
DECLARE
  target record;
BEGIN
  -- The first key is made just after the first migration, which Postgres timed. If the two agree
  -- only as they stand, the rows were written in UTC and the zone was changed later.
  IF EXISTS (
    SELECT FROM (SELECT min(created_at) AS at FROM api_keys) AS first_key,
      (SELECT min(finished_at) AS at FROM _prisma_migrations) AS first_migration
    WHERE first_key.at - first_migration.at BETWEEN '-1 minute' AND '10 minutes'
      AND first_key.at::timestamp AT TIME ZONE 'UTC' <> first_key.at
  ) THEN
    RETURN;
  END IF;

  FOR target IN
    SELECT table_name, column_name FROM information_schema.columns
    WHERE table_schema = current_schema() AND udt_name = 'timestamptz' AND table_name IN (
      'activity_mark', 'agents', 'alerts', 'api_keys', 'approvals', 'audit_entries',
      'card_revisions', 'directory_records', 'eval_datasets', 'eval_reports', 'inbox_decisions',
      'operators', 'sources', 'syncs', 'tool_versions')
  LOOP
    EXECUTE format(
      'UPDATE %1$I SET %2$I = %2$I::timestamp AT TIME ZONE ''UTC''
       WHERE %2$I <> %2$I::timestamp AT TIME ZONE ''UTC'' AND %3$s',
      target.table_name, target.column_name,
      -- A sync retires a version by Postgres's own clock.
      CASE WHEN target.column_name = 'status_at'
        THEN 'coalesce(reason, '''') NOT IN (''source_changed'', ''superseded'')' ELSE 'true' END);
  END LOOP;
END $$;
