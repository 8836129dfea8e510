import { z } from "zod";
import { exclusionSchema } from "@/lib/access/eligibility";
import { verdictSchema } from "@/lib/access/verdict";
import { connectionStandingSchema } from "@/lib/catalog/connection-view";
import { ERROR_CODES } from "@/lib/platform/errors";
import { timestampSchema } from "@/lib/platform/schemas";

/** What one search did with a tool of the snapshot. */
const searchFateSchema = z.object({
  requestId: z.string(),
  at: timestampSchema,
  query: z.string().optional(),
  fate: z
    .enum([
      "offered",
      "below_cut",
      "over_budget",
      "nothing_relevant",
      "source_down",
      "withdrawn",
      "ruled_out",
      "digest_mismatch",
      "search_failed",
      "fallback_only",
      "refused",
    ])
    .describe(
      [
        "`offered` was returned at `rank`, and `over_budget` dropped from there to fit `maxTokens`.",
        "`below_cut` and `nothing_relevant` ranked too low.",
        "`source_down`: its source was down. `withdrawn`: its version had ended.",
        "`ruled_out`: a rule, `enabled` or the directory had taken it away.",
        "`digest_mismatch`: its definition was withheld.",
        "`search_failed`: no ranker worked, or the definitions could not be read.",
        "`fallback_only`: the agent lists it only as a fallback, and the search worked.",
        "`refused`: the search itself was refused",
      ].join(" "),
    ),
  refusal: z.enum(ERROR_CODES).optional().describe("What a refused search was answered with"),
  rank: z.int().optional().describe("Its place in that search, from 1, where the trace has it"),
  returned: z.int().describe("How many tools the search returned"),
  filtered: z.boolean().describe("Whether the search was limited to a domain"),
  exclusions: z
    .array(exclusionSchema)
    .optional()
    .describe("What ruled it out, with the values of that moment"),
  rankToday: z
    .int()
    .nullable()
    .optional()
    .describe(
      "Its place for the same query with today's cards, without its `domain` and `state`; null if it is not shortlisted",
    ),
});
export type SearchFate = z.output<typeof searchFateSchema>;

export const explanationSchema = verdictSchema.extend({
  connection: connectionStandingSchema
    .optional()
    .describe("As it is now, if the tool's source has connections"),
  searchCount: z.int().describe("Refused ones too"),
  refusedCount: z.int().describe("How many of them were refused"),
  turnedAwayCount: z.int().describe("Refused requests that are not known to be searches or calls"),
  offeredCount: z.int().describe("How many of the run's searches returned it"),
  searches: z.array(searchFateSchema).describe("The latest ten, if search could have found it"),
});
export type Explanation = z.output<typeof explanationSchema>;
