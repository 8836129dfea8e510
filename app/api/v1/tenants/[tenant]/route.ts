import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import {
  deleteDirectoryRecord,
  getDirectoryRecord,
  putDirectoryRecord,
} from "@/lib/identity/directory";

export const GET = route(contracts.getTenant, ({ ctx, params }) => getDirectoryRecord(ctx, params));

export const PUT = route(contracts.putTenant, ({ ctx, params, body, expected }) =>
  putDirectoryRecord(ctx, params, body, expected),
);

export const DELETE = route(contracts.deleteTenant, ({ ctx, params, expected }) =>
  deleteDirectoryRecord(ctx, params, expected),
);
