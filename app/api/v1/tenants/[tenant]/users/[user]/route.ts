import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import {
  deleteDirectoryRecord,
  getDirectoryRecord,
  putDirectoryRecord,
} from "@/lib/identity/directory";

export const GET = route(contracts.getUser, ({ ctx, params }) => getDirectoryRecord(ctx, params));

export const PUT = route(contracts.putUser, ({ ctx, params, body, expected }) =>
  putDirectoryRecord(ctx, params, body, expected),
);

export const DELETE = route(contracts.deleteUser, ({ ctx, params, expected }) =>
  deleteDirectoryRecord(ctx, params, expected),
);
