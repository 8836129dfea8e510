import { messageOf } from "@/lib/platform/errors";
import { type Projection, project } from "@/lib/platform/jmespath/project";
import { limitOf, OVERRUN, withinSteps } from "@/lib/platform/steps";
import { cutText } from "@/lib/platform/text";
import { missInWords } from "./notes";
import { bytesOf, type Packed } from "./packed";
import { jsonPart, type Part, partsOf } from "./parts";

/** About a second. Enough to filter and sort the largest result. */
export const MAX_SELECT_STEPS = 20_000_000;
/** Text this short beside the JSON is a remark, such as on a next page, and goes with a projection. */
const REMARK_BYTES = 300;

/** A result, once, and through its projection if it has one that can be applied. */
export interface View {
  parts: Part[];
  wholeBytes: number;
  /** Set if it was applied. */
  select?: string;
  /** Why `select` was not. */
  problem?: string;
  /** What the model should know of a projection that was. */
  caution?: string;
}

function bytesIn(parts: Part[]): number {
  return bytesOf(parts.map(({ block }) => block));
}

/** Undefined if fewer steps than the limit were granted, and were too few. */
export function viewOf(
  result: Packed,
  select: string | undefined,
  steps: number,
): View | undefined {
  const { parts, json, others } = partsOf(result);
  const whole = { parts, wholeBytes: bytesIn(parts) };
  if (select === undefined) return whole;
  if (json === undefined) return { ...whole, problem: "the result is not JSON" };
  let projection: Projection | typeof OVERRUN;
  try {
    projection = withinSteps(steps, () => project(select, json));
  } catch (error) {
    return { ...whole, problem: cutText(messageOf(error), 300).replace(/\.$/, "") };
  }
  if (projection === OVERRUN) {
    const problem = `it takes more than ${limitOf(steps)}`;
    return steps < MAX_SELECT_STEPS ? undefined : { ...whole, problem };
  }
  const remarks = bytesIn(others) <= REMARK_BYTES ? others : [];
  const dropped = remarks === others ? undefined : "The result's other blocks were left out.";
  const caution = [missInWords(select, json, projection), dropped].filter(Boolean).join(" ");
  return { ...whole, parts: [jsonPart(projection.value), ...remarks], select, caution };
}
