import type { UseQueryResult } from "@tanstack/react-query";
import { parseAsArrayOf, parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import { useMemo } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { ApiError } from "@/components/api/request";
import { useKept } from "@/components/drafts/use-kept";
import { useMay } from "@/components/shell/operator";
import type { Preview } from "@/lib/runs/preview-snapshot";
import type { RecalledRequest } from "@/lib/runs/recall-request";
import type { RunRequest } from "@/lib/runs/run-request";

const list = parseAsArrayOf(parseAsString);
const PARAMS = {
  run: parseAsString,
  tenant: parseAsString,
  user: parseAsString,
  roles: list,
  scopes: list,
  flags: list,
  plan: parseAsString,
  region: parseAsString,
  agent: parseAsString,
  environment: parseAsString,
  workflow: parseAsString,
  stage: parseAsString,
  inputs: parseAsString,
  result_tokens: parseAsInteger,
  schemas: parseAsInteger,
};
const NAMES = Object.keys(PARAMS);
const UNSET = Object.fromEntries(NAMES.map((name) => [name, null]));
const URL_KEYS = {
  first: {},
  second: Object.fromEntries(NAMES.map((name) => [name, `b.${name}`])),
};

/** No schemas at all is a limit too. */
function isGiven([, value]: [string, unknown]): boolean {
  return Boolean(value) || value === 0;
}

/** One of the two users that the page can show. */
export interface Side {
  which: keyof typeof URL_KEYS;
  /** Whether the URL names a user. If not, `request` holds whatever else it says. */
  chosen: boolean;
  request: RunRequest;
  /** Set if `request` is the one that started a run. */
  run?: RecalledRequest & { id: string };
  /** The URL was made in another tab, which alone has its context and input. */
  inputsLost: boolean;
  preview: Pick<UseQueryResult<Preview, ApiError>, "data" | "error" | "refetch">;
  /** A run's id stands for the request that started it. */
  choose: (who: RunRequest | string | null) => void;
}

interface KeptInputs {
  key: string;
  values: Pick<RunRequest, "context" | "input">;
}

/** Earlier ones are kept for the Back button. */
const MOST_INPUTS = 20;

export function useSide(which: keyof typeof URL_KEYS): Side {
  const [params, setParams] = useQueryStates(PARAMS, { urlKeys: URL_KEYS[which], history: "push" });
  const recalled = useApiQuery(
    "GET /api/v1/runs/{id}/request",
    { params: { id: params.run ?? "" } },
    { enabled: Boolean(params.run) },
  );
  // Context and input can be large and can hold a user's data, so the URL only points at them.
  const [inputs = [], setInputs] = useKept<KeptInputs[]>("preview inputs");
  const kept = inputs.find(({ key }) => key === params.inputs)?.values;
  const request = useMemo((): RunRequest => {
    if (recalled.data) return recalled.data.request;
    const given: { [Name in keyof typeof params]?: NonNullable<(typeof params)[Name]> } =
      Object.fromEntries(Object.entries(params).filter(isGiven));
    const {
      run: _,
      inputs: _key,
      tenant = "",
      user = "",
      agent,
      environment,
      workflow,
      stage,
      result_tokens,
      schemas,
      ...facts
    } = given;
    const principal = { tenantId: tenant, userId: user, ...facts };
    const limits = Object.entries({ result_tokens, schemas }).filter(isGiven);
    return {
      principal,
      agent,
      environment,
      workflow,
      stage,
      ...kept,
      limits: limits.length > 0 ? Object.fromEntries(limits) : undefined,
    };
  }, [params, recalled.data, kept]);

  const complete = Boolean(request.principal.tenantId && request.principal.userId);
  const mayPreview = useMay("POST /api/v1/snapshots/preview");
  const preview = useApiQuery(
    "POST /api/v1/snapshots/preview",
    // Limits change no snapshot, so the page stays as it is when they change.
    { body: { ...request, limits: undefined } },
    { enabled: complete && mayPreview },
  );

  function choose(who: RunRequest | string | null): void {
    if (who === null || typeof who === "string") {
      void setParams({ ...UNSET, run: who });
      return;
    }
    const { principal, context, input, limits, ...labels } = who;
    const { tenantId: tenant, userId: user, ...facts } = principal;
    const given = Object.entries({ tenant, user, ...facts, ...labels, ...limits }).filter(isGiven);
    const key = context || input ? Date.now().toString(36) : null;
    if (key) setInputs([{ key, values: { context, input } }, ...inputs].slice(0, MOST_INPUTS));
    void setParams({ ...UNSET, ...Object.fromEntries(given), inputs: key });
  }

  return {
    which,
    chosen: complete || Boolean(params.run),
    request,
    run: params.run && recalled.data ? { ...recalled.data, id: params.run } : undefined,
    inputsLost: Boolean(params.inputs) && !kept,
    preview: recalled.error ? { ...preview, error: recalled.error } : preview,
    choose,
  };
}

export function nameOf({ principal }: RunRequest): string {
  return `${principal.userId} at ${principal.tenantId}`;
}
