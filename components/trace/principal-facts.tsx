import type { ReactNode } from "react";
import { cn } from "@/components/ui/class-names";
import type { RunRequest } from "@/lib/runs/run-request";
import { Values } from "./conditions";

/** What rules and the agent were given to decide on, leaving out what is not set. */
export function PrincipalFacts({
  request,
  className,
}: {
  request: RunRequest;
  className?: string;
}): ReactNode {
  const { roles, scopes, flags, plan, region } = request.principal;
  const { agent, environment, workflow, stage } = request;
  const [context, input] = [request.context, request.input].map((value) =>
    Object.keys(value ?? {}),
  );
  const limits = Object.entries(request.limits ?? {}).map(([name, most]) => `${name}=${most}`);
  const facts = {
    agent,
    roles,
    plan,
    region,
    scopes,
    flags,
    environment,
    workflow,
    stage,
    context,
    input,
    limits,
  };
  const given = Object.entries(facts).filter(([, value]) => value?.length);
  if (given.length === 0)
    return <p className={cn("text-muted", className)}>No roles, scopes, plan or agent.</p>;
  return (
    <dl className={cn("flex flex-wrap gap-x-5 gap-y-2", className)}>
      {given.map(([name, value]) => (
        <div key={name} className="flex min-w-0 items-baseline gap-1.5">
          <dt className="text-muted text-xs capitalize">{name}</dt>
          <dd className="min-w-0">
            <Values values={[value ?? []].flat()} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
