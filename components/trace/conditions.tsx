import { CircleCheck, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/components/ui/class-names";
import type { Exclusion } from "@/lib/access/eligibility";
import { faultOf, wordExclusion } from "@/lib/access/exclusion-words";
import type { FailedCondition } from "@/lib/access/rule";

const SHOWN_VALUES = 30;

interface ValuesProps {
  values: readonly string[] | undefined;
  /** The ones to mark as what is lacking. */
  missing?: (value: string) => boolean;
}

export function Values({ values = [], missing }: ValuesProps): ReactNode {
  if (values.length === 0) return <span className="text-muted">None</span>;
  return (
    <span className="inline-flex flex-wrap items-baseline gap-1">
      {[...new Set(values)].slice(0, SHOWN_VALUES).map((value) => (
        <code
          key={value}
          className={cn(
            "wrap-anywhere rounded px-1.5 py-0.5 text-xs",
            missing?.(value) ? "bg-danger-soft text-danger" : "bg-subtle",
          )}
        >
          {value}
        </code>
      ))}
      {values.length > SHOWN_VALUES && (
        <span className="text-muted text-xs">and {values.length - SHOWN_VALUES} more</span>
      )}
    </span>
  );
}

interface CheckProps {
  title: string;
  passed: boolean;
  conditions?: readonly FailedCondition[];
}

/** One rule, with each condition's expected value beside the actual one. */
export function Check({ title, passed, conditions = [] }: CheckProps): ReactNode {
  const Icon = passed ? CircleCheck : CircleX;
  // A rule of which only the outcome was recorded has one blank condition.
  const known = conditions.filter(({ needs, expected }) => needs !== "true" || expected.length > 0);
  return (
    <div className="overflow-clip rounded-md border">
      <p className="flex items-start gap-2 px-3 py-2 font-medium">
        <Icon className={cn("mt-0.5 size-4 shrink-0", passed ? "text-ok" : "text-danger")} />
        {title}
      </p>
      {known.length < conditions.length && (
        <p className="border-t px-3 py-2 text-muted">
          Which condition failed is no longer known: it turned on the directory at that time, or on
          context that has expired.
        </p>
      )}
      {known.length > 0 && (
        <table aria-label={title} className="w-full table-fixed border-t text-left">
          <thead className="bg-canvas text-muted text-xs">
            <tr className="*:px-3 *:py-1.5 *:font-medium">
              <th className="w-24 sm:w-28">Condition</th>
              <th>Expected</th>
              <th className="w-[30%]">Actual</th>
            </tr>
          </thead>
          <tbody>
            {known.map((condition) => (
              <ConditionRow key={condition.field} condition={condition} passed={passed} />
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}

function ConditionRow({
  condition,
  passed,
}: {
  condition: FailedCondition;
  passed: boolean;
}): ReactNode {
  const { field, needs, expected, actual, error, missingKey } = condition;
  const fault = faultOf(condition);
  return (
    <>
      <tr className="border-t align-baseline *:px-3 *:py-2">
        <th scope="row" className="wrap-anywhere font-mono font-normal text-xs">
          {field}
        </th>
        <td>
          {needs === "true" ? (
            <code className="wrap-anywhere text-xs">{expected[0]}</code>
          ) : (
            <>
              {expected.length > 1 && (
                <span className="text-muted text-xs">
                  {needs === "one_of" ? "One of " : "All of "}
                </span>
              )}
              <Values values={expected} missing={(value) => !passed && !actual.includes(value)} />
            </>
          )}
        </td>
        <td>
          <Values values={fault ? ["error"] : actual} missing={() => !passed && needs === "true"} />
        </td>
      </tr>
      {fault && (
        <tr>
          <td colSpan={3} className="wrap-anywhere px-3 pb-2 text-danger">
            {fault}. {actual[0] === "error" && !missingKey && error}
          </td>
        </tr>
      )}
    </>
  );
}

export function Exclusions({
  exclusions,
}: {
  exclusions: readonly Exclusion[] | undefined;
}): ReactNode {
  return exclusions?.map((exclusion) => (
    <Check
      key={`${exclusion.reason} ${exclusion.policy}`}
      passed={false}
      {...wordExclusion(exclusion)}
    />
  ));
}
