ALTER TABLE "runs" ADD COLUMN "owner_id" TEXT;
