import { z } from "zod";

export const approverSchema = z.enum(["operator", "user"]);
export type Approver = z.output<typeof approverSchema>;

/** An approval condition that held for a call, as its approval and its trace keep it. */
export const askerSchema = z.object({
  policy: z.string().optional().describe("Unset for the tool's own `approval`"),
  condition: z.string(),
  failed: z.boolean().describe("The condition gave neither true nor false, which asks"),
  approver: approverSchema,
});
export type Asker = z.output<typeof askerSchema>;
