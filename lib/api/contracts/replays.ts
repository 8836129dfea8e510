import { draftSchema, replaySchema } from "@/lib/replay/replay";
import { contract } from "../contract";

export const replayDraft = contract({
  method: "POST",
  path: "/api/v1/replays",
  summary: "Replay recent runs and the stored datasets against unsaved rules and cards",
  access: ["viewer"],
  reach: {},
  body: draftSchema,
  reply: replaySchema,
});
