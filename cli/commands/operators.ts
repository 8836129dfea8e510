import { text } from "node:stream/consumers";
import type { Command } from "commander";
import type { Grant } from "@/lib/identity/grant";
import type { OperatorView } from "@/lib/identity/operator-view";
import { newSecret } from "@/lib/platform/ids";
import { CommandError } from "../exit";
import { addGrantOptions, grantText } from "../grant";
import { examples, jsonOption, type OutputOptions, print, table } from "../output";
import { findServer, request } from "../server";

type PasswordOptions = OutputOptions & { passwordStdin?: boolean };

const OPERATORS = "/api/v1/operators";
const FROM_STDIN = "read the password from standard input instead of making one";

function fetchOperators(): Promise<{ items: OperatorView[]; singleSignOn: boolean }> {
  return request(findServer(), "GET", OPERATORS);
}

async function pathOf(address: string): Promise<string> {
  const { items } = await fetchOperators();
  const operator = items.find(({ email }) => email === address.trim().toLowerCase());
  if (operator) return `${OPERATORS}/${operator.id}`;
  throw new CommandError(`${address} is not an operator. See \`toolcrib operators list\`.`);
}

async function typedPassword(): Promise<string> {
  return (await text(process.stdin)).replace(/[\r\n]+$/, "");
}

async function list(options: OutputOptions): Promise<void> {
  print(options, (await fetchOperators()).items, (operators) =>
    table([
      ["EMAIL", "ROLE", "SOURCES", "GROUPS"],
      ...operators.map(({ email, role, sources = [], groups }) => [
        email,
        role ?? "none",
        sources.join(","),
        groups?.join("; ") ?? "",
      ]),
    ]),
  );
}

async function add(email: string, options: PasswordOptions & Grant): Promise<void> {
  const { role, sources, passwordStdin } = options;
  const needsOne = !passwordStdin && !(await fetchOperators()).singleSignOn;
  const made = needsOne ? newSecret("pw") : undefined;
  const body = { email, role, sources, password: passwordStdin ? await typedPassword() : made };
  const added = await request<OperatorView>(findServer(), "POST", OPERATORS, body);
  const said = `Added ${added.email} as ${grantText(added)}.`;
  print(options, { ...added, password: made }, () =>
    made ? `${said} Their password is ${made}` : said,
  );
}

async function set(email: string, options: OutputOptions & Partial<Grant>): Promise<void> {
  const body = { role: options.role, sources: options.sources };
  const operator = await request<OperatorView>(findServer(), "PATCH", await pathOf(email), body);
  print(options, operator, () => `${operator.email} is now ${grantText(operator)}.`);
}

async function remove(email: string, options: OutputOptions): Promise<void> {
  const operator = await request<OperatorView>(findServer(), "DELETE", await pathOf(email));
  const note = operator.groups?.length ? " Their groups let them sign in again." : "";
  print(options, operator, () => `Removed ${operator.email}.${note}`);
}

async function resetPassword(address: string, options: PasswordOptions): Promise<void> {
  const path = `${await pathOf(address)}/password`;
  const made = options.passwordStdin ? undefined : newSecret("pw");
  const password = made ?? (await typedPassword());
  const { email } = await request<OperatorView>(findServer(), "PUT", path, { password });
  print(options, { email, password: made }, () =>
    made ? `The new password of ${email} is ${made}` : `The password of ${email} is changed.`,
  );
}

export function addOperators(program: Command): void {
  const operators = program
    .command("operators")
    .description("manage who signs in to the console")
    .addHelpText(
      "after",
      examples(
        "toolcrib operators add payments@example.com --role owner --sources billing",
        "toolcrib operators set payments@example.com --sources billing,crm",
      ),
    );
  operators.command("list").description("list operators").addOption(jsonOption()).action(list);
  addGrantOptions(operators.command("add <email>"))
    .summary("add an operator")
    .description("add an operator; without single sign-on, print a password for them")
    .option("--password-stdin", FROM_STDIN)
    .addOption(jsonOption())
    .action(add);
  addGrantOptions(operators.command("set <email>"), { needsRole: false })
    .description("change an operator's role or sources, at once")
    .addOption(jsonOption())
    .action(set);
  operators
    .command("remove <email>")
    .summary("remove an operator")
    .description("remove an operator and end their sessions")
    .addOption(jsonOption())
    .action(remove);
  operators
    .command("reset-password <email>")
    .summary("give a new password and lift a lock-out")
    .description("give an operator a new password, end their sessions and lift a lock-out")
    .option("--password-stdin", FROM_STDIN)
    .addOption(jsonOption())
    .action(resetPassword);
}
