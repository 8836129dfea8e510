import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { type FormEvent, useEffect, useMemo } from "react";
import { type ApiError, apiRequest, isApiError } from "@/components/api/request";
import type { Input, Reply, Route, TaggedRoute } from "@/components/api/routes";
import type { Loadable } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import { changesBetween, type FieldChange, isSame, mergeEdits } from "./changes";
import { useKept } from "./use-kept";

type ReadRoute = Extract<TaggedRoute, `GET ${string}`>;
type SaveRoute = Extract<TaggedRoute, `${"PUT" | "PATCH" | "POST"} ${string}`>;
type PathOf<R> = R extends `${string} ${infer Path}` ? Path : never;
/** A POST is to a verb below the record's own path. */
type RecordPath<R> = R extends `POST ${infer Path}/deprecate` ? Path : PathOf<R>;
type Saved<R extends SaveRoute> = R extends unknown
  ? Reply<Extract<Route, `GET ${RecordPath<R>}`>>
  : never;

function recordPathOf(route: SaveRoute): string {
  const [method, path = ""] = route.split(" ");
  return method === "POST" ? path.slice(0, path.lastIndexOf("/")) : path;
}

function readOrNull<R extends ReadRoute>(route: R, input: Input<R>): Promise<Reply<R> | null> {
  return apiRequest(route, input).catch((error) => {
    if (isApiError(error, "not_found")) return null;
    throw error;
  });
}

/** Reads a record for `useEdit`. One that does not exist is null, so that its form stays open. */
export function useSaved<R extends ReadRoute>(
  route: R,
  input: Input<R>,
): Loadable<Reply<R> | null> {
  return useQuery({
    queryKey: [route, input, "or null"],
    queryFn: () => readOrNull(route, input),
    gcTime: 0,
    // Back can come before the last copy is dropped.
    staleTime: 0,
  });
}

export interface EditOptions<R extends SaveRoute, Draft> {
  /** The record is read again at its own path. */
  route: R;
  input: Omit<Input<R>, "body">;
  /** Tells this form from others on the same record. */
  part?: string;
  /** The record as it was last read, or null if there is none. */
  saved: Saved<R> | null;
  /** What the form shows of a record. A change to anything else overtakes no draft. */
  draftOf: (saved: Saved<R> | null) => Draft;
  bodyOf: (draft: Draft) => Input<R> extends { body: infer Body } ? Body : never;
  /** A draft less what saving ignores, such as blank rows. Drafts are compared by this. */
  contentOf?: (draft: Draft) => unknown;
  /** For a draft that `mergeEdits` alone would leave malformed. */
  merge?: (base: Draft, mine: Draft, theirs: Draft) => Draft;
  /** Stands for what the form saves and cannot show, such as a secret that was replaced. */
  revisionOf?: (saved: Saved<R>) => number;
  /** The draft can hold a credential. */
  secret?: boolean;
  success?: string;
  onSaved?: (reply: Reply<R>) => void;
}

/** What someone else saved after the draft was begun. */
export interface Overtaking {
  how: "changed" | "created" | "deleted";
  changes: FieldChange[];
  /** It may be the author's own save, whose reply was lost. */
  mayBeOwn: boolean;
  /** Takes their changes into the draft, which can then be saved. */
  merge: () => void;
}

export interface Edit<Draft> {
  /** The one that saves it. */
  route: Route;
  draft: Draft;
  set: (next: Draft | ((now: Draft) => Draft)) => void;
  update: (fields: Partial<Draft>) => void;
  isDirty: boolean;
  overtaking: Overtaking | undefined;
  discard: () => void;
  /** Also takes a form's submit event. */
  save: (event?: FormEvent) => void;
  isPending: boolean;
  error: Error | null;
}

interface Editing<Draft> {
  /** What was saved when the draft was begun, and whether anything was. */
  base: Draft;
  existed: boolean;
  revision?: number;
  draft: Draft;
  /** A try at saving it got no reply. */
  unanswered?: boolean;
}

/**
 * A form's draft of a record that has an `ETag`, such as a source. The draft outlasts the form,
 * and is never saved over a change that its author has not seen.
 */
export function useEdit<R extends SaveRoute, Draft>(options: EditOptions<R, Draft>): Edit<Draft> {
  const { route, input, part = "", saved, draftOf, bodyOf, secret, merge = mergeEdits } = options;
  const { contentOf = (draft: Draft): unknown => draft } = options;
  const queryClient = useQueryClient();
  const path = recordPathOf(route);
  const { params } = input as { params?: object };
  const name = JSON.stringify([path, params, part]);
  const [kept, setKept] = useKept<Editing<Draft>>(name, { secret });

  const alike = (one: Draft, other: Draft): boolean => isSame(contentOf(one), contentOf(other));
  const startFrom = (record: Saved<R> | null): Editing<Draft> => ({
    base: draftOf(record),
    existed: record !== null,
    revision: record ? options.revisionOf?.(record) : undefined,
    draft: draftOf(record),
  });
  const beganFrom = (editing: Editing<Draft>, record: Saved<R> | null): boolean => {
    const { base, existed, revision } = startFrom(record);
    return (
      editing.existed === existed && editing.revision === revision && alike(editing.base, base)
    );
  };
  const isSavedAs = (editing: Editing<Draft>, record: Saved<R> | null): boolean =>
    record !== null && alike(editing.draft, draftOf(record));

  // An untouched draft keeps its identity, so that what is debounced on it settles.
  const fresh = useMemo(() => startFrom(saved), [saved]);
  // A draft with nothing of its own follows the record.
  const isSpent =
    kept !== undefined &&
    !beganFrom(kept, saved) &&
    (alike(kept.draft, kept.base) || isSavedAs(kept, saved));
  const editing = (!isSpent && kept) || fresh;
  useEffect(() => {
    if (isSpent) setKept(undefined);
  }, [isSpent, setKept]);

  async function send(sent: Editing<Draft>): Promise<Reply<R>> {
    const over = (record: Saved<R> | null): Promise<Reply<R>> =>
      apiRequest(route, {
        ...input,
        body: bodyOf(sent.draft),
        etag: record?.etag ?? null,
      } as Input<R>);
    try {
      return await over(saved);
    } catch (error) {
      if (!isApiError(error, "stale")) throw error;
      const read = `GET ${path}` as ReadRoute;
      const now = (await readOrNull(read, { params } as Input<ReadRoute>)) as Saved<R> | null;
      // Only another part of the record has changed.
      if (beganFrom(sent, now)) return over(now);
      // An earlier try was saved, and its reply was lost.
      if (isSavedAs(sent, now)) return now as Reply<R>;
      throw error;
    }
  }

  const mutation = useMutation<Reply<R>, ApiError, Editing<Draft>>({
    mutationFn: send,
    async onSuccess(reply, sent) {
      await queryClient.invalidateQueries();
      // What was typed while it was on its way is a new draft.
      setKept((now) =>
        now && !alike(now.draft, sent.draft)
          ? { ...startFrom(reply as Saved<R>), draft: now.draft }
          : undefined,
      );
      if (options.success) toast.success(options.success);
      options.onSaved?.(reply);
    },
    async onError({ code }) {
      if (code === "service_unavailable") setKept((now) => now && { ...now, unanswered: true });
      if (code === "stale") await queryClient.invalidateQueries();
    },
  });

  const set: Edit<Draft>["set"] = (next) =>
    setKept((now = fresh) => ({
      ...now,
      draft: next instanceof Function ? next(now.draft) : next,
    }));

  const isOvertaken = !beganFrom(editing, saved) && !mutation.isPending;
  const overtaking: Overtaking | undefined = isOvertaken
    ? {
        how: saved === null ? "deleted" : editing.existed ? "changed" : "created",
        changes:
          saved === null ? [] : changesBetween(contentOf(editing.base), contentOf(fresh.base)),
        mayBeOwn: editing.unanswered === true,
        merge() {
          const draft = saved ? merge(editing.base, editing.draft, fresh.base) : editing.draft;
          setKept({ ...fresh, draft });
          mutation.reset();
        },
      }
    : undefined;

  return {
    route,
    draft: editing.draft,
    set,
    update: (fields) => set((now) => ({ ...now, ...fields })),
    isDirty: !alike(editing.draft, editing.base),
    overtaking,
    discard() {
      setKept(undefined);
      mutation.reset();
    },
    save(event) {
      event?.preventDefault();
      if (!isOvertaken && !mutation.isPending) mutation.mutate(editing);
    },
    isPending: mutation.isPending,
    error: isOvertaken ? null : mutation.error,
  };
}
