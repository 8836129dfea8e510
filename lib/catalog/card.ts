import { z } from "zod";
import { plainForm } from "@/lib/platform/text";

export const LONGEST_LINE = 1000;
export const MOST_LINES = 500;

const line = z.string().trim().min(1).max(LONGEST_LINE);
const lines = z.array(line).max(MOST_LINES);
/** People write a single entry without the brackets. */
const lineOrLines = z.union([line.transform((one) => [one]), lines]).pipe(lines);

export const cardSchema = z.strictObject({
  job: z
    .string()
    .trim()
    .max(4000)
    .optional()
    .describe(
      "What the tool is for, in its users' words. It matches as strongly as the tool's name",
    ),
  domain: z
    .string()
    .trim()
    .max(200)
    .optional()
    .describe("A group of tools, such as `payments`, to which a search can be limited"),
  entities: lineOrLines
    .optional()
    .describe("The things that it acts on. They match as strongly as its name"),
  preconditions: lineOrLines
    .optional()
    .describe(
      "What must be true before it is called. It ranks higher when a search's `state` meets one, and lower when that contradicts one",
    ),
  phrases: lineOrLines
    .optional()
    .describe("Requests that it answers, as users word them. The most useful field: start here"),
  synonyms: lineOrLines
    .optional()
    .describe("Other words for what it does. They match as strongly as its name"),
  notFor: lineOrLines
    .optional()
    .describe("Requests that sound like it and are not for it. A close one pushes it down"),
  useInstead: lineOrLines
    .optional()
    .describe(
      "Ids of the tools that serve the `notFor` requests. They rank just behind it, or ahead when such a line matches. One that the run may not see is ignored",
    ),
});
export type Card = z.output<typeof cardSchema>;

/** Model-written phrases that an owner has accepted. They are kept apart from the owner's card. */
export const modelCardSchema = z.object({
  phrases: z.array(z.string()),
  model: z.string().describe("The model that wrote them"),
});
export type ModelCard = z.output<typeof modelCardSchema>;

/** A domain alone, as a bulk change leaves it, says nothing of what the tool is for. */
export function isWritten(card: Card | null): boolean {
  return Object.entries(card ?? {}).some(([name, text]) => name !== "domain" && text.length > 0);
}

/** The card that search reads. Where the owner has a line too, under `notFor` as well, theirs counts. */
export function searchedCard(own: Card | null, drafted: string[] | undefined): Card | null {
  if (!drafted) return own;
  const { phrases = [], notFor = [] } = own ?? {};
  const owners = new Set([...phrases, ...notFor].map(plainForm));
  return { ...own, phrases: [...phrases, ...drafted.filter((one) => !owners.has(plainForm(one)))] };
}
