ALTER TABLE "tool_versions" ADD COLUMN "deprecated_by_owner" BOOLEAN NOT NULL DEFAULT false;

-- A sync deprecated only as 'superseded'. So did an owner who went back to an earlier version.
UPDATE "tool_versions" v SET "deprecated_by_owner" = true
WHERE "status" = 'deprecated' AND ("reason" IS DISTINCT FROM 'superseded'
  OR "number" > (SELECT "active_version" FROM "tools" WHERE "id" = v."tool_id"));
