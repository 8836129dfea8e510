import { z } from "zod";
import { contextLimitsSchema } from "@/lib/platform/context-limits";
import { conditionSchema } from "./condition";

const pattern = z.string().trim().min(1).max(600);
const conditional = z
  .record(pattern, conditionSchema)
  .refine(
    (entry) => Object.keys(entry).length === 1,
    "must pair one id or glob with one condition",
  );
const entries = z.array(z.union([pattern, conditional])).max(20_000);

export type AgentEntry = z.output<typeof entries>[number];

export const agentNameSchema = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,127}$/, "use letters, digits, dots, _ and -");

/** Source names are unique whatever their type, so the `api:` prefix is only a reading aid. */
export function parseEntry(entry: AgentEntry): { pattern: string; when?: string } {
  const [written = "", when] =
    typeof entry === "string" ? [entry] : (Object.entries(entry)[0] ?? []);
  return { pattern: written.replace(/^api:/, ""), when };
}

export const agentSchema = z
  .strictObject({
    description: z.string().max(4000).optional().describe("What it is for, for operators"),
    system_prompt: z
      .string()
      .max(200_000)
      .optional()
      .describe("Returned as `systemPrompt` when a run starts, for your program to give its model"),
    tools: entries
      .optional()
      .describe(
        "Given upfront, and left out of search. An entry is an id or a glob, or one paired with a CEL condition; the most specific that matches a tool decides",
      ),
    discoverable_tools: entries
      .optional()
      .describe("Entries that a search may find. Without this list it finds none"),
    fallback_tools: entries
      .optional()
      .describe(
        "Read-only tools, given when search is down. One that is in no other list can be called, but a working search never returns it",
      ),
    limits: z
      .strictObject({
        results: z.int().min(1).max(20).optional().describe("Caps a search's `limit`"),
        max_tokens: z.int().min(1).optional().describe("Caps a search's `maxTokens`"),
        run_seconds: z
          .int()
          .min(1)
          .max(86_400)
          .optional()
          .describe("How long its runs last, in place of `TOOLCRIB_RUN_TTL_SECONDS`"),
        ...contextLimitsSchema.shape,
      })
      .optional()
      .describe("Bounds on its runs, their searches and their results"),
  })
  .superRefine((agent, refinement) => {
    const direct = new Set(agent.tools?.map((entry) => parseEntry(entry).pattern));
    agent.discoverable_tools?.forEach((entry, index) => {
      if (!direct.has(parseEntry(entry).pattern)) return;
      refinement.addIssue({
        code: "custom",
        path: ["discoverable_tools", index],
        message: `${parseEntry(entry).pattern} is also in tools; keep it in one list`,
      });
    });
  });
export type Agent = z.output<typeof agentSchema>;
