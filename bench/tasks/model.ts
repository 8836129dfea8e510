// A script in a model's place. It knows a tool when it sees one, and acts only on what it was shown.
import { search as applyJmesPath } from "@jmespath-community/jmespath";
import type { Conversation, Turn } from "./conversation";
import type { Step } from "./steps";

export const SOURCE = "gitea";

/** Finds a step's tool, calls it, and gives what the step needs of its result. */
export type Use = <Needed>(step: Step, args: object) => Promise<Needed>;

type Entry = { id: string };

/** The `read_result` arguments that a note gives for the rest, if something was left out. */
export function restOf({ texts }: Turn): { resultId: string } | undefined {
  const [written] = /\{"resultId":.*"offset":\d+\}/.exec(texts.slice(1).join("\n")) ?? [];
  return written ? JSON.parse(written) : undefined;
}

function isWhole(value: unknown): boolean {
  return !/null|\[\]|…/.test(JSON.stringify(value));
}

export function scriptedModel({ call }: Conversation, selectsUpfront: boolean): Use {
  const [withSchema, inBrief] = [new Set<string>(), new Set<string>()];

  async function answered(name: string, args: object): Promise<Turn> {
    const turn = await call(name, args);
    if (turn.isError) throw new Error(`${turn.written} was answered ${turn.texts.join("\n")}`);
    return turn;
  }

  async function search(request: object): Promise<void> {
    const [text = ""] = (await answered("search_tools", request)).texts;
    const { tools, more = [] }: { tools: Entry[]; more?: Entry[] } = JSON.parse(text);
    for (const { id } of tools) withSchema.add(id);
    for (const { id } of more) inBrief.add(id);
  }

  /** No tool is called before its schema was seen, and none is searched for after. */
  async function find(id: string, [query, reworded]: Step["searches"]): Promise<void> {
    for (const request of [{ query }, { query: reworded }, { query: reworded, limit: 20 }]) {
      if (!withSchema.has(id) && !inBrief.has(id)) await search(request);
    }
    if (!withSchema.has(id) && inBrief.has(id)) await search({ query: id });
    if (!withSchema.has(id)) throw new Error(`No search found ${id}.`);
  }

  /** The data of `first` and of every page that its notes lead to. */
  async function pagesFrom(first: Turn): Promise<string[]> {
    const rest = restOf(first);
    const later = rest ? await pagesFrom(await answered("read_result", rest)) : [];
    return [first.texts[0] ?? "", ...later];
  }

  async function selectedFrom(first: Turn): Promise<unknown> {
    const pages = (await pagesFrom(first)).map((page): unknown => JSON.parse(page));
    return pages.length === 1 ? pages[0] : pages.flat();
  }

  async function use({ tool, searches, needs, needsAll }: Step, args: object): Promise<unknown> {
    const id = `${SOURCE}.${tool}`;
    await find(id, searches);
    const select = selectsUpfront ? needs : undefined;
    const turn = await answered("execute_tool", { tool: id, arguments: args, select });
    if (!needs) return (await pagesFrom(turn)).join("");

    const [shown, rest] = [JSON.parse(turn.texts[0] ?? ""), restOf(turn)];
    const seen = select ? shown : applyJmesPath(shown, needs);
    if (!rest || (!needsAll && isWhole(seen))) return seen;
    if (select) return selectedFrom(turn);
    return selectedFrom(await answered("read_result", { resultId: rest.resultId, select: needs }));
  }
  return use as Use;
}
