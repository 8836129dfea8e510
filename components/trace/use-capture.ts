import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { type ApiError, apiRequest } from "@/components/api/request";
import type { Capture } from "@/lib/traces/captures/capture";

/**
 * For reading what has an effect. It is done once for the component that shows it: not again on focus
 * or after a change, and never taken from another's cache.
 */
export function useOnce<T>(name: string, read: () => Promise<T>): UseQueryResult<T, ApiError> {
  return useQuery<T, ApiError>({
    queryKey: ["once", name, useId()],
    queryFn: read,
    staleTime: "static",
    gcTime: 0,
    retry: false,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
}

/** Each reading is a row of the audit log. */
export function useCapture(source: string, id: string): UseQueryResult<Capture, ApiError> {
  return useOnce(id, () =>
    apiRequest("GET /api/v1/sources/{name}/captures/{id}", { params: { name: source, id } }),
  );
}
