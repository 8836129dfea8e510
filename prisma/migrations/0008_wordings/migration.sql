-- CreateTable
CREATE TABLE "wordings" (
    "digest" TEXT NOT NULL,
    "reader" TEXT NOT NULL,
    "wording" TEXT NOT NULL,

    CONSTRAINT "wordings_pkey" PRIMARY KEY ("digest","reader")
);
