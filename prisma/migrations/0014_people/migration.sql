-- A key without limits has empty lists, so stored keys reach what they did.
ALTER TABLE "api_keys"
  ADD COLUMN "sources" TEXT[] DEFAULT ARRAY[]::TEXT[],
  ADD COLUMN "tenants" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- A new type, since a restore uses the new value in the transaction that adds it.
ALTER TYPE "OperatorRole" RENAME TO "OperatorRole_old";
CREATE TYPE "OperatorRole" AS ENUM ('viewer', 'owner', 'admin');
ALTER TABLE "operators"
  ALTER COLUMN "role" TYPE "OperatorRole" USING "role"::text::"OperatorRole",
  ADD COLUMN "sources" TEXT[] DEFAULT ARRAY[]::TEXT[];
DROP TYPE "OperatorRole_old";
