CREATE TABLE "policies" (
  "name" TEXT NOT NULL,
  "definition" JSONB NOT NULL,
  "updated_at" TIMESTAMPTZ(3) NOT NULL,

  CONSTRAINT "policies_pkey" PRIMARY KEY ("name")
);

CREATE TRIGGER note_row AFTER INSERT OR DELETE ON policies
  FOR EACH ROW EXECUTE FUNCTION note_change('catalog');
CREATE TRIGGER note_update AFTER UPDATE ON policies
  FOR EACH ROW WHEN (OLD.definition <> NEW.definition) EXECUTE FUNCTION note_change('catalog');
