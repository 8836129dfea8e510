import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { changeSource, declareSource, getSource, removeSource } from "@/lib/api/source-operations";

export const GET = route(contracts.getSource, ({ ctx, params }) => getSource(ctx, params.name));

export const PUT = route(contracts.putSource, ({ ctx, params, body, expected }) =>
  declareSource(ctx, params.name, body, expected),
);

export const PATCH = route(contracts.updateSource, ({ ctx, params, body, expected }) =>
  changeSource(ctx, params.name, body, expected),
);

export const DELETE = route(contracts.deleteSource, ({ ctx, params, expected }) =>
  removeSource(ctx, params.name, expected),
);
