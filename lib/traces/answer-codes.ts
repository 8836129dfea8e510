import type { AnyDetail } from "./event";

/** `HTTP 422`, `JSON-RPC error -32602`, both, or nothing. */
export function answerCodes({ httpStatus, rpcCode }: AnyDetail): string {
  const codes = [
    httpStatus !== undefined && `HTTP ${httpStatus}`,
    rpcCode !== undefined && `JSON-RPC error ${rpcCode}`,
  ];
  return codes.filter(Boolean).join(", ");
}
