import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type ApiError, apiRequest } from "@/components/api/request";
import type { Capture } from "@/lib/traces/captures/capture";

const ROUTE = "GET /api/v1/sources/{name}/captures/{id}";

/** Each reading is a row of the audit log, so nothing but a new reader makes another. */
export function useCapture(source: string, id: string): UseQueryResult<Capture, ApiError> {
  const input = { params: { name: source, id } };
  return useQuery<Capture, ApiError>({
    queryKey: [ROUTE, input],
    queryFn: () => apiRequest(ROUTE, input),
    ...ONCE,
  });
}

/** For a query that does something: it runs when it is first shown, and is forgotten when it no longer is. */
export const ONCE = {
  staleTime: "static",
  gcTime: 0,
  retry: false,
  refetchOnWindowFocus: false,
  refetchOnReconnect: false,
} as const;
