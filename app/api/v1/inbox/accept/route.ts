import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { acceptLessons } from "@/lib/inbox/accept-lessons";

export const POST = route(contracts.acceptLessons, ({ ctx, body }) => acceptLessons(ctx, body));
