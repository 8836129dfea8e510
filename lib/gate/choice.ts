import { agentNamed } from "@/lib/access/agents";
import { isToolcribError } from "@/lib/client/errors";
import { invalidArguments, readArguments } from "@/lib/execution/validate-arguments";
import { isFailure } from "@/lib/platform/errors";
import { parseJson } from "@/lib/platform/json";
import { jsonObjectSchema } from "@/lib/platform/schemas";
import { clipped } from "@/lib/platform/text";
import type { RunContext } from "@/lib/runs/run-context";
import type { Model, ModelAnswer, Question } from "./ask-model";
import { asksUser } from "./asks-user";
import type { EvalCase } from "./case";
import { type Verdict, verdictOf } from "./conclude";
import { mismatch, shown } from "./mismatch";
import { type Offer, offersOf } from "./offer";

export interface Chosen {
  selection?: Verdict;
  arguments?: Verdict;
}

const INSTRUCTIONS =
  "Call the one tool that does what the user asks. If a value that it needs is missing, or it is unclear which record is meant, call nothing and ask the user. If no tool fits, say so.";

export function needsModel(one: EvalCase): boolean {
  return Boolean(one.candidates || one.arguments || one.ask);
}

function questionOf(run: RunContext, one: EvalCase, offers: Offer[]): Question {
  const prompt = one.agent && agentNamed(run.mirror, one.agent).system_prompt;
  return {
    system: [prompt, INSTRUCTIONS, one.state].filter(Boolean).join("\n\n"),
    user: one.query,
    tools: offers.map(({ name, description, schema }) => ({
      name,
      description,
      parameters: schema,
    })),
  };
}

function wordOffer({ version: { tool, number, status } }: Offer): string {
  return status === "active" ? tool.id : `the ${status} version ${number} of ${tool.id}`;
}

function judgeArguments(run: RunContext, one: EvalCase, offer: Offer, written: string): Verdict {
  try {
    const sent = offer.restore(jsonObjectSchema.parse(parseJson(written || "{}")));
    const read = readArguments(run, offer, jsonObjectSchema.parse(sent));
    if (read.problems.length > 0) throw invalidArguments(read);
    return verdictOf([mismatch(one.arguments ?? {}, read.value, "arguments")]);
  } catch (error) {
    const fault =
      isFailure(error) || isToolcribError(error)
        ? error.message
        : "The arguments are not a JSON object.";
    return verdictOf([fault, `The model wrote ${clipped(written)}.`]);
  }
}

function judgeRestraint(expected: string, { calls: [call], text }: ModelAnswer): Verdict {
  return verdictOf([
    call && `Expected ${expected}; the model called ${call.name} with ${clipped(call.arguments)}.`,
    !call && !text && `Expected ${expected}; the model said nothing.`,
  ]);
}

function judgeQuestion(one: EvalCase, answer: ModelAnswer): Verdict {
  const restraint = judgeRestraint("a question", answer);
  if (restraint.status === "failed" || asksUser(answer.text, one.query)) return restraint;
  return verdictOf([
    `Expected a question; the model asked nothing and said ${shown(answer.text)}.`,
  ]);
}

function isRight(one: EvalCase, { version }: Offer): boolean {
  return version.status === "active" && one.acceptable.includes(version.tool.id);
}

/** Arguments are judged only for the right tool, so that one mistake counts at one stage. */
function judgeCall(run: RunContext, one: EvalCase, offers: Offer[], answer: ModelAnswer): Chosen {
  const expected = `Expected ${one.acceptable.join(" or ")}; the model`;
  const picks = answer.calls.map((call) => ({
    call,
    offer: offers.find(({ name }) => name === call.name),
  }));
  const wrong = picks.find(({ offer }) => !offer || !isRight(one, offer));
  if (wrong) {
    const { call, offer } = wrong;
    const what = offer ? wordOffer(offer) : `${shown(call.name)}, which it was not offered`;
    return { selection: verdictOf([`${expected} called ${what}.`]) };
  }
  const [pick] = picks;
  if (!pick?.offer) {
    return { selection: verdictOf([`${expected} called nothing and said ${shown(answer.text)}.`]) };
  }
  return {
    selection: { status: "passed" },
    arguments: judgeArguments(run, one, pick.offer, pick.call.arguments),
  };
}

export function notChosen(one: EvalCase, reason: string): Chosen {
  const skipped: Verdict = { status: "skipped", reason };
  return { selection: one.ask ? undefined : skipped, arguments: one.noTool ? undefined : skipped };
}

export async function chooseCase(run: RunContext, one: EvalCase, model: Model): Promise<Chosen> {
  const offers = await offersOf(run, one);
  const wantsCall = !one.ask && !one.noTool;
  if (!offers.some((offer) => !wantsCall || isRight(one, offer))) {
    return notChosen(one, "The right tool has no active version among the candidates.");
  }
  const answer = await model.ask(questionOf(run, one, offers));
  if (typeof answer === "string") return notChosen(one, answer);
  if (one.ask) return { arguments: judgeQuestion(one, answer) };
  if (one.noTool) return { selection: judgeRestraint("no call", answer) };
  return judgeCall(run, one, offers, answer);
}
