import type { Loaded } from "@/examples/billing/load/load-demo";
import { findLiveKey } from "@/lib/identity/keys";
import { operatorWithPassword } from "@/lib/identity/operators";
import { type Config, publicUrl } from "@/lib/platform/config";
import { currentPlatform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { table } from "../output";

const REVOKED = "(revoked; create another under Keys)";

interface FirstCredentials {
  adminKey: string;
  email: string;
  password: string;
}

/** What a started demo prints. It offers only what still works, and no secret that was `given`. */
export async function welcome(
  given: Config,
  { adminKey, email, password }: FirstCredentials,
  { serviceKey, curl }: Loaded,
): Promise<string> {
  const ctx = await beginRequest(currentPlatform());
  const signIn = `${email}  ${given.TOOLCRIB_ADMIN_PASSWORD ? "(your password)" : password}`;
  const shownKey = given.TOOLCRIB_ADMIN_KEY ? "(yours)" : adminKey;
  const signsIn = await operatorWithPassword(ctx, email, password);
  return [
    `Toolcrib is ready at ${publicUrl(given)} with the billing example.`,
    table([
      ["  Console", publicUrl(given)],
      ["  Sign in", signsIn ? signIn : "(as you set it in the console)"],
      ["  Admin key", (await findLiveKey(ctx, adminKey)) ? shownKey : REVOKED],
      ["  Service key", serviceKey ?? REVOKED],
    ]),
    ...(curl ? ["Search as a support agent would:", curl] : []),
    "Ctrl-C stops everything.",
  ].join("\n\n");
}
