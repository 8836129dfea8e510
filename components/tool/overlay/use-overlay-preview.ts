import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useQueryState } from "nuqs";
import { apiRequest, isApiError } from "@/components/api/request";
import type { Reply } from "@/components/api/routes";
import type { Overlay } from "@/lib/catalog/overlay";
import type { Tool } from "../tool";

export type Preview = Reply<"POST /api/v1/tools/{id}/overlay-previews">;

/** A refusal is an answer too, which stays in view until the next one comes. */
export interface Verdict {
  preview?: Preview;
  refusal?: Error;
}

export async function judge(id: string, overlay: Overlay, signal?: AbortSignal): Promise<Verdict> {
  const input = { params: { id }, body: overlay };
  try {
    return {
      preview: await apiRequest("POST /api/v1/tools/{id}/overlay-previews", input, { signal }),
    };
  } catch (error) {
    if (isApiError(error, "invalid_request")) return { refusal: error };
    throw error;
  }
}

/** Asks again when the tool gets another version, and not while another tab is open. */
export function useOverlayPreview(tool: Tool, overlay: Overlay): UseQueryResult<Verdict> {
  const [tab] = useQueryState("tab");
  const { id, latestVersion, activeVersion, overlayMisfit } = tool;
  return useQuery({
    queryKey: ["overlay preview", id, latestVersion, activeVersion, overlayMisfit, overlay],
    queryFn: ({ signal }) => judge(id, overlay, signal),
    placeholderData: keepPreviousData,
    enabled: tab === "overlay",
  });
}
