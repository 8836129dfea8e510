CREATE TABLE "identity_state" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "epoch" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "identity_state_pkey" PRIMARY KEY ("id")
);

INSERT INTO "identity_state" DEFAULT VALUES;

CREATE TABLE "staged_tools" (
    "tool_id" TEXT NOT NULL,
    "epoch" INTEGER NOT NULL,
    "listed_digest" TEXT,
    "listed_side_effect" "SideEffect" NOT NULL,
    "catch_all" BOOLEAN NOT NULL,
    "active_version" INTEGER,
    "retired" JSONB NOT NULL,

    CONSTRAINT "staged_tools_pkey" PRIMARY KEY ("tool_id")
);

-- A transaction that really changes something that nodes keep in memory is noted as having done so,
-- for as long as it lasts. lib/platform/change.ts raises the epochs by these notes.
CREATE FUNCTION note_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('toolcrib.changed_' || topic, 'yes', true) FROM unnest(TG_ARGV) AS topic;
  RETURN NULL;
END $$;

CREATE FUNCTION has_changed(topic text) RETURNS boolean LANGUAGE sql STABLE AS $$
  SELECT coalesce(current_setting('toolcrib.changed_' || topic, true), '') = 'yes'
$$;

CREATE TRIGGER note_row AFTER INSERT OR DELETE ON api_keys
  FOR EACH ROW EXECUTE FUNCTION note_change('identity');
CREATE TRIGGER note_update AFTER UPDATE ON api_keys
  FOR EACH ROW WHEN (OLD IS DISTINCT FROM NEW) EXECUTE FUNCTION note_change('identity');

CREATE TRIGGER note_row AFTER INSERT OR DELETE ON directory_records
  FOR EACH ROW EXECUTE FUNCTION note_change('identity');
CREATE TRIGGER note_update AFTER UPDATE ON directory_records
  FOR EACH ROW WHEN (OLD.facts <> NEW.facts) EXECUTE FUNCTION note_change('identity');

CREATE TRIGGER note_row AFTER INSERT OR DELETE ON agents
  FOR EACH ROW EXECUTE FUNCTION note_change('catalog');
CREATE TRIGGER note_update AFTER UPDATE ON agents
  FOR EACH ROW WHEN (OLD.definition <> NEW.definition) EXECUTE FUNCTION note_change('catalog');

CREATE TRIGGER note_row AFTER INSERT OR DELETE ON sources
  FOR EACH ROW EXECUTE FUNCTION note_change('catalog');
CREATE TRIGGER note_update AFTER UPDATE ON sources
  FOR EACH ROW WHEN ((OLD.config_epoch, OLD.rule_id, OLD.deleted_at, OLD.health = 'down')
    IS DISTINCT FROM (NEW.config_epoch, NEW.rule_id, NEW.deleted_at, NEW.health = 'down'))
  EXECUTE FUNCTION note_change('catalog');

CREATE TRIGGER note_row AFTER INSERT ON source_revisions
  FOR EACH ROW EXECUTE FUNCTION note_change('catalog', 'revision');

-- These are written by the thousand, and the first note is enough.
CREATE TRIGGER note_row AFTER INSERT OR DELETE ON tools
  FOR EACH ROW WHEN (NOT has_changed('tools')) EXECUTE FUNCTION note_change('catalog', 'tools');
CREATE TRIGGER note_update AFTER UPDATE ON tools
  FOR EACH ROW WHEN (NOT has_changed('tools') AND OLD IS DISTINCT FROM NEW)
  EXECUTE FUNCTION note_change('catalog', 'tools');

CREATE TRIGGER note_row AFTER INSERT ON tool_revisions
  FOR EACH ROW WHEN (NOT (has_changed('tools') AND has_changed('revision')))
  EXECUTE FUNCTION note_change('catalog', 'tools', 'revision');
