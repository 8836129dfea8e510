import { expect, test } from "vitest";
import { readAnswers } from "./read-answers";
import { usableLines } from "./read-lines";

const isTool = (name: string) => ["refund", "void"].includes(name);

/** Each line that would be imported or reported. */
async function read(text: string) {
  const { answers } = await readAnswers(text, isTool);
  return answers
    .filter(({ cells, doubt }) => cells.length > 0 || doubt)
    .map(({ name, cells, doubt }) => doubt ?? [name, ...usableLines(cells, 10).lines]);
}

test.each([
  ["a chat's answer", "\ufeffSure, here:\r\n```\r\nrefund | pay back, now | undo it |\r\n```"],
  ["a table", "| Tool | A | B |\n|---|---|---|\n| `refund` | pay back, now | undo it |"],
  ["a list", '1. **refund** | "pay back, now" | undo it'],
  ["tabs", 'refund\t"pay back, now"\t\tundo it\r\t\t\r'],
  ["commas", 'refund, "pay back, now",undo it,,\r\n,,,,\r\n'],
  ["semicolons", "\ufeffsep=;\nrefund;pay back, now;undo it"],
  ["quoted cells", '"Tool","Phrase 1","Phrase 2"\n"refund","pay back, now","undo it"'],
  ["a title and notes", "Shop;2026\nNotes;Phrase;Tool;Phrase\nask Al;pay back, now;refund;undo it"],
  ["bars in one cell", 'tool,phrases\nrefund,"pay back, now | undo it"'],
  ["lines in one cell", 'tool,phrases\nrefund,"pay back, now\r\nundo it"'],
  ["a sheet of one column", 'void |\n"refund | pay back, now | undo it"'],
  ["cells filled in beside the bar", 'void |,,\nrefund |,"pay back, now",undo it'],
  ["a sheet that split a phrase", "void |,,\nrefund | pay back, now | undo it,"],
])("an answer is read from %s", async (_, text) => {
  expect(await read(text)).toEqual([["refund", "pay back, now", "undo it"]]);
});

test.each([
  '# {"tool":"refund","stamp":"a1","description":"Pay, \\"now"}',
  '"# {""tool"":""refund"",""stamp"":""a1"",""description"":""Pay""}",,',
  '"# {""tool"":""refund""","stamp:""a1""","description:""Pay""}"',
])("a stamp outlasts a spreadsheet: %s", async (comment) => {
  expect(await readAnswers(`${comment}\nrefund,pay back`, isTool)).toMatchObject({
    stamps: [["refund", "a1"]],
    answers: [{ line: 2, cells: ["pay back"] }],
  });
});

test("what could be read in two ways is not guessed at", async () => {
  expect(await read("void | cancel it\nrefund, pay back, now")).toEqual([
    ["void", "cancel it"],
    "This line is separated by commas, and most others by bars.",
  ]);
  await expect(read('void,cancel it\nrefund,"pay back\nvoid,drop it')).rejects.toThrow(
    "line 2: A quote opens",
  );
});
