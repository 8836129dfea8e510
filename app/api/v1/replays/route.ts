import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { replayDraft } from "@/lib/replay/replay-draft";

export const POST = route(contracts.replayDraft, ({ ctx, body }) => replayDraft(ctx, body));
