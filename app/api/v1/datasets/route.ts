import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { listDatasets } from "@/lib/datasets/datasets";

export const GET = route(contracts.listDatasets, ({ ctx }) => listDatasets(ctx));
