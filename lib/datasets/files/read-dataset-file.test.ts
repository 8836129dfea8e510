import { expect, test } from "vitest";
import { MAX_CASES } from "@/lib/gate/case";
import { stringifyJson } from "@/lib/platform/json";
import { readDatasetFile } from "./read-dataset-file";

const REFUND = {
  query: "refund it, please",
  principal: { tenantId: "acme", userId: "007", roles: ["support", "finance"] },
  acceptable: ["shop.refund"],
  context: { vip: true },
};
const WEATHER = {
  query: "météo",
  principal: { tenantId: "acme", userId: "007" },
  acceptable: [],
  noTool: true,
};

const WHO = '"principal": {"tenantId": "t", "userId": "u"}';

const unknownNames = ({ acceptable }) =>
  acceptable.flatMap((id, at) =>
    id === "shop.refund" ? [] : { path: ["acceptable", at], message: `No ${id}.` },
  );
const read = (file, text) => readDatasetFile(file, text, unknownNames);

const CSV = `query,tenantId,userId,roles,acceptable,context,noTool
"refund it, please",acme,007,support;finance,shop.refund,"{""vip"":true}",
météo,acme,007,,,,true
`;

test.each([
  ["a.csv", CSV],
  ["a.CSV", `\uFEFF${CSV.replaceAll("\n", "\r\n")},,,,,,\r\n`],
  [
    "a.csv",
    `sep=;\nOur cases;;\n\n Query ;Tenant;User ID;Roles;Acceptable;Context;No tool;Notes;
refund it, please;acme;007;support, finance;shop.refund;{"vip":true};FALSE;ask Finance;
;;;;;;;;\nmétéo;acme;007;;;;Yes`,
  ],
  [
    "a.tsv",
    `query\ttenant\tuser\troles\tacceptable\tcontext\tno_tool
refund it, please\tacme\t007\t"support\nfinance"\t["shop.refund"]\t{"vip":true}
météo\tacme\t007\t\t\t\tx`,
  ],
  ["a.jsonl", `\uFEFF${JSON.stringify(REFUND)}\r\n\r\n${JSON.stringify(WEATHER)}`],
  ["a.json", JSON.stringify([REFUND, WEATHER], null, "\t")],
  ["a.yml", `cases:\r\n- ${JSON.stringify(REFUND)}\r\n- ${JSON.stringify(WEATHER)}`],
])("%s gives the same two cases (%#)", (file, text) => {
  const { cases, mistakes } = read(file, text);
  expect(mistakes).toEqual([]);
  expect(cases.map((one) => ({ ...one, noTool: one.noTool || undefined }))).toEqual([
    REFUND,
    WEATHER,
  ]);
});

const HEAD = "query,tenant,user,acceptable";
const YAML = "cases:\n  - query: q\n    principal: { tenantId: t, userId: u }\n";

test.each([
  ["a.csv", `${HEAD}\n"two\nlines",t,u,shop.refund\n\nq,t,u,shop.x`, "5: No shop.x."],
  ["a.csv", `${HEAD}\nq,t,,shop.refund`, '2: "userId" is missing'],
  ["a.csv", `${HEAD}\nq,t,u,`, '2: "acceptable": name a tool'],
  ["a.csv", `${HEAD}\nq, and more,t,u,shop.refund`, "2: Cell 5 has no heading"],
  ["a.csv", `${HEAD}\n"q,t,u,shop.refund\nq,t,u,shop.refund\n`, "2: A quote opens"],
  ["a.csv", `${HEAD},context\nq,t,u,shop.refund,{vip}`, '2: "context" must be JSON'],
  ["a.csv", `${HEAD},ask\nq,t,u,shop.refund,maybe`, '2: "ask" must be true or false'],
  ["a.csv", `${HEAD},forbiden`, '1: "forbiden" is not a known column. Did you mean "forbidden"?'],
  ["a.csv", `${HEAD},Acceptable`, '1: There are two "acceptable" columns'],
  ["a.csv", "query,user,acceptable\nq,u,a", '1: Add a "tenantId" column'],
  ["a.csv", "q,t,u,shop.refund", "1: No row has the headings"],
  ["a.csv", `${HEAD}\nm\uFFFDt\uFFFDo,t,u,shop.refund`, "2: This is not UTF-8"],
  [
    "a.csv",
    `${HEAD}\n${"q,t,u,shop.refund\n".repeat(MAX_CASES + 1)}`,
    "5002: There must be at most",
  ],
  ["a.jsonl", `${JSON.stringify(REFUND)}\n\n{"query":`, "3: Each line must be one case"],
  ["a.jsonl", "[]", "1: This must be a set of keys"],
  ["a.yaml", `${YAML}    acceptable:\n      - shop.refund\n      - shop.x`, "6: No shop.x."],
  ["a.yaml", `${YAML}    aceptable: [a]`, '4: "aceptable" is not a known key. Did you mean'],
  ["a.yaml", `${YAML}    acceptable: [a]\n    forbidden: [a]`, '4: "acceptable": a is also listed'],
  ["a.yaml", `${YAML}    noTool: true\nthresholds:\n  recall: 90`, '6: "recall" must be a share'],
  ["a.yaml", "case: []", '1: "case" is not a known key. Did you mean "cases"?'],
  ["a.yaml", "", "1: The file has no list of cases"],
  ["a.xlsx", "PK", "1: Save it as one of"],
])("%s has its mistake named by line (%#)", (file, text, start) => {
  const found = read(file, text).mistakes.map(({ line, message }) => `${line}: ${message}`);
  expect(found.map((one) => one.slice(0, start.length))).toEqual([start]);
});

test.each([
  ["a.csv", 'query,tenant,user,noTool,context\nq,t,u,yes,"{""id"":1234567890123456789}"'],
  ["a.jsonl", `{"query":"q",${WHO},"noTool":true,"context":{"id":1234567890123456789}}`],
  ["a.json", `[{"query":"q",${WHO},"noTool":true,"context":{"id":1234567890123456789}}]`],
  ["a.yaml", `- {query: q, ${WHO}, noTool: true, context: {id: +01234567890123456789}}`],
  ["a.yaml", `- {query: q, ${WHO}, noTool: true, context: {id: 0x112210F47DE98115}}`],
])("a long id in %s keeps its digits", (file, text) => {
  expect(stringifyJson(read(file, text).cases[0].context)).toBe('{"id":1234567890123456789}');
});

test("a threshold may be written with seventeen digits", () => {
  const text = `{"thresholds":{"recall":0.90000000000000002},"cases":[{"query":"q",${WHO},"noTool":true}]}`;
  expect(read("a.json", text)).toMatchObject({ thresholds: { recall: 0.9 }, mistakes: [] });
});
