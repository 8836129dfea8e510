// Reading and writing JSON with every digit, against the engine's own functions. Text without a
// long number, the common case, costs one more scan and has a target. GitHub's spec has a long
// number.
import { readFileSync } from "node:fs";
import { parseJson, stringifyJson } from "@/lib/platform/json";
import { against, mediansInTurns, printHeading, printRow, target } from "../measure";
import { bigSpecs } from "../real-specs";

const TURNS = 25;
/** Each turn handles about this much text, so that a small document can be timed. */
const CHARACTERS_A_TURN = 2_000_000;

function listOf(count: number, idOf: (at: number) => number | bigint): string {
  const records = Array.from({ length: count }, (_, at) => ({
    id: idOf(at),
    title: `The login page is blank after update ${at}`,
    url: `https://example.com/api/v1/repos/acme/webapp/issues/${at}`,
    amount: at * 1.25,
    labels: ["bug", "web"],
    author: { name: `user-${at}`, active: true, since: "2026-01-05T09:30:00Z" },
  }));
  return stringifyJson(records);
}

export async function benchJson(): Promise<void> {
  const github = readFileSync(bigSpecs().find(({ name }) => name === "github")?.file ?? "", "utf8");
  const documents: [name: string, text: string, isCommon: boolean][] = [
    ["One record", listOf(1, (at) => at), true],
    ["1,000 records", listOf(1000, (at) => at), true],
    ["GitHub's spec", github, false],
    ["1,000 records with 64-bit ids", listOf(1000, (at) => 2n ** 62n + BigInt(at)), false],
  ];
  printHeading("Document", "JSON.parse, ms", "Exact, ms", "JSON.stringify, ms", "Exact, ms");
  for (const [name, text, isCommon] of documents) {
    const [rounded, exact] = [JSON.parse(text), parseJson(text)];
    const repeats = Math.ceil(CHARACTERS_A_TURN / text.length);
    const contenders = [
      () => JSON.parse(text),
      () => parseJson(text),
      () => JSON.stringify(rounded),
      () => stringifyJson(exact),
    ].map((work) => async (): Promise<void> => {
      for (let done = 0; done < repeats; done++) work();
    });
    const [parse = 0, ourParse = 0, write = 0, ourWrite = 0] = await mediansInTurns(
      TURNS,
      contenders,
    );
    printRow(
      name,
      parse.toFixed(1),
      against(ourParse, parse),
      write.toFixed(1),
      against(ourWrite, write),
    );
    target(!isCommon || ourParse <= 1.25 * parse, `${name} is read within 1.25× of JSON.parse`);
  }
}
