// What the logs that collectors follow have in common. Their rows are ordered by a position, which
// `next_position` in the migrations gives out.
import { z } from "zod";
import { invalidField } from "./errors";
import { pageQuerySchema } from "./page";

const DAY_MS = 86_400_000;
const NOT_A_TIME =
  "must be a date, such as 2026-03-01, or a time with its offset, such as 2026-03-01T09:30:00Z";

const dateSchema = z.iso.date();
const timeSchema = z.union([
  z.iso.datetime({ offset: true }),
  z.iso.datetime({ offset: true, precision: -1 }),
]);

/** Postgres has no year 0, and Prisma cannot write the year 10000. No row is near either. */
function storableTime(ms: number): Date {
  return new Date(Math.min(Math.max(ms, 0), Date.UTC(9999, 0)));
}

/** A date alone stands for the moment `intoDayMs` after its start in UTC. */
function boundSchema(intoDayMs: number): z.ZodType<Date, string> {
  return z.string().transform((text, { issues }) => {
    if (dateSchema.safeParse(text).success) return storableTime(Date.parse(text) + intoDayMs);
    // In a query, a `+` that was not escaped arrives as a space.
    const time = text.replace(/ (?=\d\d:?\d\d$)/, "+").replace(/([+-]\d\d)(\d\d)$/, "$1:$2");
    if (timeSchema.safeParse(time).success) return storableTime(Date.parse(time));
    issues.push({ code: "custom", message: NOT_A_TIME, input: text });
    return z.NEVER;
  });
}

export const followQuerySchema = pageQuerySchema.extend({
  since: boundSchema(0)
    .optional()
    .describe(
      "From this time, such as 2026-03-01T09:30:00Z, or from the start of this date in UTC",
    ),
  until: boundSchema(DAY_MS).optional().describe("Before this time, or through this date in UTC"),
});

export type Order = "oldest" | "newest";

export function positionAt(time: Date): bigint {
  return BigInt(time.getTime()) * 1000n;
}

/** `listing` keeps a cursor of one log or order from being taken for another's. */
export function cursorAt(listing: string, position: bigint): string {
  return Buffer.from(`${listing}:${position}`).toString("base64url");
}

export function positionIn(listing: string, cursor: string | undefined): bigint | undefined {
  if (cursor === undefined) return undefined;
  const digits = /:(\d{1,18})$/.exec(Buffer.from(cursor, "base64url").toString())?.[1];
  if (digits && cursorAt(listing, BigInt(digits)) === cursor) return BigInt(digits);
  throw invalidField("cursor", "is not one that this listing gave in this order.");
}
