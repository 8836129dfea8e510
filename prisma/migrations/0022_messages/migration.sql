CREATE TABLE "messages" (
    "id" UUID NOT NULL,
    "address" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(6) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "messages_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "messages_address_idx" ON "messages"("address");

CREATE INDEX "messages_created_at_idx" ON "messages"("created_at");
