import type { UseQueryResult } from "@tanstack/react-query";
import { parseAsArrayOf, parseAsString, useQueryStates } from "nuqs";
import { useMemo } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { ApiError } from "@/components/api/request";
import { parseJson, stringifyJson } from "@/lib/client/json";
import type { Preview } from "@/lib/runs/preview-snapshot";
import type { Trace } from "@/lib/runs/read-trace";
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
};
const NAMES = Object.keys(PARAMS);
const UNSET = Object.fromEntries(NAMES.map((name) => [name, null]));
const URL_KEYS = {
  first: {},
  second: Object.fromEntries(NAMES.map((name) => [name, `b.${name}`])),
};

/** One of the two users that the page can show. */
export interface Side {
  /** Whether the URL names a user. If not, `request` holds whatever else it says. */
  chosen: boolean;
  request: RunRequest;
  /** The URL was made in another tab, which alone has its context and input. */
  inputsLost: boolean;
  preview: Pick<UseQueryResult<Preview, ApiError>, "data" | "error" | "refetch">;
  /** A run's id stands for the request that started it. */
  choose: (who: RunRequest | string | null) => void;
}

/** Context and input can be large and can hold a user's data, so the URL only points at them. */
function keepInputs({ context, input }: RunRequest): string | null {
  if (!context && !input) return null;
  const key = Date.now().toString(36);
  sessionStorage.setItem(`preview.${key}`, stringifyJson({ context, input }));
  return key;
}

function requestOf({ run }: Trace): RunRequest {
  const { principal, agent, environment, workflow, stage, context, input } = run;
  return { principal, agent, environment, workflow, stage, context, input };
}

export function useSide(which: keyof typeof URL_KEYS): Side {
  const [params, setParams] = useQueryStates(PARAMS, { urlKeys: URL_KEYS[which], history: "push" });
  const trace = useApiQuery(
    "GET /api/v1/runs/{id}/trace",
    { params: { id: params.run ?? "" } },
    { enabled: Boolean(params.run), staleTime: Number.POSITIVE_INFINITY },
  );
  const kept = params.inputs && sessionStorage.getItem(`preview.${params.inputs}`);
  const request = useMemo((): RunRequest => {
    if (trace.data) return requestOf(trace.data);
    const given: { [Name in keyof typeof params]?: NonNullable<(typeof params)[Name]> } =
      Object.fromEntries(Object.entries(params).filter(([, value]) => value));
    const {
      run: _,
      inputs: _key,
      tenant = "",
      user = "",
      agent,
      environment,
      workflow,
      stage,
      ...facts
    } = given;
    const principal = { tenantId: tenant, userId: user, ...facts };
    return {
      principal,
      agent,
      environment,
      workflow,
      stage,
      ...(parseJson(kept || "{}") as object),
    };
  }, [params, trace.data, kept]);

  const complete = Boolean(request.principal.tenantId && request.principal.userId);
  const preview = useApiQuery(
    "POST /api/v1/snapshots/preview",
    { body: request },
    { enabled: complete },
  );

  function choose(who: RunRequest | string | null): void {
    if (who === null || typeof who === "string") {
      void setParams({ ...UNSET, run: who });
      return;
    }
    const { principal, context: _, input: _input, ...labels } = who;
    const { tenantId: tenant, userId: user, ...facts } = principal;
    const given = Object.entries({ tenant, user, ...facts, ...labels }).filter(
      ([, value]) => value,
    );
    void setParams({ ...UNSET, ...Object.fromEntries(given), inputs: keepInputs(who) });
  }

  return {
    chosen: complete || Boolean(params.run),
    request,
    inputsLost: Boolean(params.inputs) && !kept,
    preview: trace.error ? { ...preview, error: trace.error } : preview,
    choose,
  };
}

export function nameOf({ principal }: RunRequest): string {
  return `${principal.userId} at ${principal.tenantId}`;
}
