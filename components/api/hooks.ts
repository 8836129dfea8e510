import {
  hashKey,
  keepPreviousData,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { parseAsNativeArrayOf, parseAsString, useQueryState } from "nuqs";
import { useEffect, useState } from "react";
import type { Paging } from "@/components/ui/data-table";
import { toast } from "@/components/ui/toast";
import { type ApiError, apiRequest, NO_ANSWER } from "./request";
import type { Input, Reply, Route } from "./routes";

type QueryOptions<R extends Route> = Pick<
  UseQueryOptions<Reply<R>, ApiError>,
  "enabled" | "refetchInterval" | "staleTime" | "gcTime"
> & {
  /** Keeps the last answer in view while one for new input loads. */
  keepPrevious?: boolean;
};

/** Reads a route. A POST that changes nothing, such as a preview, is read this way too. */
export function useApiQuery<R extends Route>(
  route: R,
  input: Input<R>,
  { keepPrevious, ...options }: QueryOptions<R> = {},
): UseQueryResult<Reply<R>, ApiError> {
  return useQuery<Reply<R>, ApiError>({
    queryKey: [route, input],
    queryFn: ({ signal }) => apiRequest(route, input, { signal }),
    placeholderData: keepPrevious ? (keepPreviousData as never) : undefined,
    ...options,
  });
}

/**
 * Reads a listing a page at a time, for `QueryTable`. The cursors that led to the page are kept in
 * the URL under `param`; new input starts again from the first page.
 */
export function useApiPages<R extends Route>(
  route: R,
  input: Input<R>,
  { param = "page", ...options }: QueryOptions<R> & { param?: string } = {},
): UseQueryResult<Reply<R>, ApiError> & { paging: Paging } {
  const [cursorsInUrl, setCursors] = useQueryState(param, parseAsNativeArrayOf(parseAsString));
  const listing = hashKey([route, input]);
  const [pagedListing, setPagedListing] = useState(listing);
  useEffect(() => {
    if (listing === pagedListing) return;
    void setCursors(null).then(() => setPagedListing(listing));
  }, [listing, pagedListing, setCursors]);

  const cursors = listing === pagedListing ? cursorsInUrl : [];
  const query = { ...(input as { query?: object }).query, cursor: cursors.at(-1) };
  const result = useApiQuery(route, { ...input, query }, { keepPrevious: true, ...options });
  const { nextCursor } = (result.data ?? {}) as { nextCursor?: string };
  const forward = (cursor: string): void => {
    if (!result.isPlaceholderData) void setCursors([...cursors, cursor]);
  };
  const paging = {
    page: cursors.length + 1,
    previous: cursors.length > 0 ? () => setCursors(cursors.slice(0, -1)) : undefined,
    next: nextCursor ? () => forward(nextCursor) : undefined,
  };
  return { ...result, paging };
}

interface MutationOptions<R extends Route> {
  /** The toast that confirms it. */
  success?: string | ((reply: Reply<R>) => string);
  onSuccess?: (reply: Reply<R>, input: Input<R>) => unknown;
  /** For a button with no form to show `error` in. */
  toastErrors?: boolean;
}

/** A change that got no answer may have arrived, and trying again could make it twice. */
function inDoubt(error: Error): never {
  if (error.message === NO_ANSWER) {
    error.message =
      "Toolcrib did not answer, so this may or may not have been done. Look before you try again.";
  }
  throw error;
}

/** Makes a change, then reloads everything on the page, since one change can show in many places. */
export function useApiMutation<R extends Route>(
  route: R,
  { success, onSuccess, toastErrors }: MutationOptions<R> = {},
): UseMutationResult<Reply<R>, ApiError, Input<R>> {
  const queryClient = useQueryClient();
  return useMutation<Reply<R>, ApiError, Input<R>>({
    mutationFn: (input) => apiRequest(route, input).catch(inDoubt),
    async onSuccess(reply, input) {
      if (success) toast.success(typeof success === "string" ? success : success(reply));
      await onSuccess?.(reply, input);
      await queryClient.invalidateQueries();
    },
    onError(error) {
      if (toastErrors) toast.error(error.message);
      if (error.code === "stale") return queryClient.invalidateQueries();
      // The page may be behind. This is not waited for, since the server may stay silent.
      if (error.code === "service_unavailable" || error.code === "conflict")
        void queryClient.invalidateQueries();
    },
  });
}
