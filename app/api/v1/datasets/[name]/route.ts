import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { deleteDataset, putDataset } from "@/lib/datasets/change-dataset";
import { viewDataset } from "@/lib/datasets/datasets";

export const GET = route(contracts.getDataset, ({ ctx, params }) => viewDataset(ctx, params.name));

export const PUT = route(contracts.putDataset, ({ ctx, params, body, expected }) =>
  putDataset(ctx, params.name, body, expected),
);

export const DELETE = route(contracts.deleteDataset, ({ ctx, params }) =>
  deleteDataset(ctx, params.name),
);
