-- Stored operators have a role, so groups never change them.
ALTER TABLE "operators"
  ALTER COLUMN "role" DROP NOT NULL,
  ADD COLUMN "groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
  ADD COLUMN "groups_read_at" TIMESTAMPTZ(3),
  ADD COLUMN "subject" TEXT,
  ADD CONSTRAINT "operators_password_needs_role" CHECK ("role" IS NOT NULL OR "password_hash" IS NULL);

CREATE TABLE "group_mappings" (
    "name" TEXT NOT NULL,
    "role" "OperatorRole" NOT NULL,
    "sources" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "group_mappings_pkey" PRIMARY KEY ("name")
);
